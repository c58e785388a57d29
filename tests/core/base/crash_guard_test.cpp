#include "base/crash_guard.hpp"

#include <csignal>

#include "badline/step.hpp"
#include "codecs/transmit.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

/// Crashes on a frame that starts loud.
class FragileCodec : public detail::FrameCodec {
 public:
  explicit FragileCodec(int signal) : signal_(signal) {}
  Format format() const override { return {16000, 160, 0, 1}; }
  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t*) override {
    if (frame[0] > 0) std::raise(signal_);
    return 1;
  }
  void decode(detail::Packet, std::span<float>) override {}

 private:
  int signal_;
};

Graph fragile(const std::string& name, int signal) {
  register_step(detail::with_network({.name = name, .apply = [signal](StepContext& step) {
                                        transmit(step, std::make_unique<FragileCodec>(signal));
                                      }}));
  return graph_of("{type: " + name + "}");
}

const Samples harmless(500, 0.0F);
const Samples fatal(500, 0.5F);

}  // namespace

TEST(CodecCrash, ADivisionByZeroFailsOnlyItsClip) {
  const Graph graph = fragile("test_divides", SIGFPE);
  const std::vector<std::span<const float>> audios = {harmless, fatal, harmless};
  for (int again = 0; again < 2; ++again) {
    EXPECT_ERROR(graph.batch(audios, 16000, std::vector<std::string>{"a", "b", "c"}),
                 "clip 'b': the library of test_divides divided by zero");
    std::signal(SIGFPE, SIG_DFL);  // As a framework may, at any time.
  }
  EXPECT_EQ(graph(harmless, 16000, {"a"}).audio, harmless);
  EXPECT_ERROR(graph.stream(16000, {"b"}).process(fatal), "divided by zero");
}

TEST(CodecCrash, AnyOtherNamesItsClipAndReachesTheProgramsOwnHandler) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Graph graph = fragile("test_aborts", SIGABRT);
  EXPECT_EXIT(graph(fatal, 16000, {"call-7"}), testing::KilledBySignal(SIGABRT),
              "a crash in test_aborts on the clip 'call-7'");
  EXPECT_EXIT(graph.stream(16000, {"call-8"}).process(fatal), testing::KilledBySignal(SIGABRT),
              "a crash in a stream on the clip 'call-8'");
  EXPECT_EXIT((std::signal(SIGFPE, [](int) { std::_Exit(42); }), graph(harmless, 16000, {"a"}),
               std::raise(SIGFPE)),
              testing::ExitedWithCode(42), "^$");
}

// In both cases, a real fault would otherwise come again without end.
TEST(CodecCrash, AHandlerThatHasLeftIsNotCalled) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto put_in = [](unsigned flags) {
    struct sigaction idle {};
    struct sigaction saved {};
    idle.sa_handler = [](int) {};
    idle.sa_flags = static_cast<int>(flags);
    ::sigaction(SIGFPE, &idle, &saved);
    detail::watch_for_crashes();
    return saved;
  };
  const auto restore_and_crash = [&] {
    std::signal(SIGFPE, SIG_DFL);
    detail::watch_for_crashes();
    const struct sigaction saved = put_in(0);
    ::sigaction(SIGFPE, &saved, nullptr);
    std::raise(SIGFPE);
  };
  EXPECT_EXIT(restore_and_crash(), testing::KilledBySignal(SIGFPE), "");
  EXPECT_EXIT((put_in(SA_RESETHAND), std::raise(SIGFPE), std::raise(SIGFPE)),
              testing::KilledBySignal(SIGFPE), "");
}

}  // namespace badline::test
