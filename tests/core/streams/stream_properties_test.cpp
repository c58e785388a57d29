#include <cstring>
#include <set>

#include "core/graph/random_recipes.hpp"
#include "core/streams/streaming.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

struct RandomCall {
  RandomCall(const StepFilter& wanted, double loudest, const GraphOptions& banks = {})
      : rate(*rc::gen::element(8000, 16000, 16000, 22050, 48000)),
        input_rate(*rc::gen::element(rate, rate, 8000, 44100, 48000)),
        graph(recipe(wanted), banks) {
    const auto size = *rc::gen::element<std::size_t>(0, 1, 159, 321, 4801, 9000, 20000);
    const auto voice = std::span(speech()).subspan(8000, size);
    input = centred({voice.begin(), voice.end()});
    const double gain = *rc::gen::element(0.0, 0.2, 0.2, loudest, loudest);
    for (float& sample : input) sample *= static_cast<float>(gain);
    RC_LOG() << graph.recipe().definition().to_json() << ", " << size << " at " << input_rate;
  }

  Recipe recipe(const StepFilter& wanted) const {
    Value::List steps = {random_step(rate, 0, wanted)};
    while (steps.size() < 4 && !one_in(3)) steps.push_back(random_step(rate, 0, wanted));
    return Recipe(Value::Map{{"sample_rate", rate}, {"steps", steps}});
  }

  int rate;
  int input_rate;
  Graph graph;
  Samples input;
};

bool same_bytes(const Samples& a, const Samples& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0);
}

void check_cuts(const GraphOptions& banks) {
  const RandomCall call([](const StepType& type) { return type.streams; }, 8, banks);
  Stream at_once = call.graph.stream(call.input_rate, {"a"});
  const Samples expected = streamed(at_once, call.input, [&] { return call.input.size(); });
  RC_ASSERT(std::ranges::all_of(expected, [](float sample) { return std::abs(sample) <= 1; }));

  Stream stream = call.graph.stream(call.input_rate, {"a"});
  const double speed = (stream.trace().map_time(1) - stream.trace().map_time(0)) * call.rate;
  const auto most = *rc::gen::element<std::size_t>(2, 8, 161, 700, 5000);
  Random random(most);
  Samples all;
  for (std::size_t taken = 0; taken < call.input.size();) {
    const std::size_t size = std::min<std::size_t>(random.below(most), call.input.size() - taken);
    const std::size_t promised = stream.output_size(size);
    const Samples out = stream.process(std::span(call.input).subspan(taken, size));
    all.insert(all.end(), out.begin(), out.end());
    taken += size;
    const double due = speed * static_cast<double>(taken) / call.input_rate - stream.latency();
    if (out.size() != promised || std::abs(all.size() - std::max(due, 0.0)) > 2) {
      RC_FAIL("the latency has moved after " + std::to_string(taken));
    }
  }
  const Samples tail = stream.finish();
  all.insert(all.end(), tail.begin(), tail.end());
  RC_ASSERT(same_bytes(all, expected));
  RC_ASSERT(stream.trace().to_json() == at_once.trace().to_json());
}

/// Its steps measure nothing of a clip that is within full scale and has no offset, and use no FFT.
bool is_exact(const StepType& type) {
  static const std::set<std::string> others = {
      "clean", "clip", "clock_drift", "echo", "gain", "jitter", "packet_loss", "pad", "pitch"};
  const auto is_codec = std::ranges::count(type.parameters, "loss", &Parameter::name) > 0;
  return is_codec || others.contains(type.name);
}

void check_against_the_clip() {
  const RandomCall call(is_exact, 1);
  const Output whole = call.graph(call.input, call.input_rate, {"a"});
  Stream stream = call.graph.stream(call.input_rate, {"a"});
  const auto size = *rc::gen::element<std::size_t>(7, 160, 441, 3000);
  const Samples all = streamed(stream, call.input, [&] { return size; });
  RC_ASSERT(all.size() == whole.audio.size());
  RC_PRE(stream.trace().to_json().find("limited_samples") == std::string::npos);
  // These take out an offset that an earlier step has left, which they know from the whole clip.
  const auto& steps = whole.trace.steps;
  RC_PRE(std::none_of(steps.begin() + !steps.empty(), steps.end(), [](const Value& step) {
    const Value& type = step.at("type");
    return type == "pad" || type == "packet_loss" || type == "jitter";
  }));
  RC_ASSERT(same_bytes(all, whole.audio));
  RC_ASSERT(stream.trace().to_json() == whole.trace.to_json());
}

}  // namespace

TEST(StreamProperties, AnyCutsGiveTheSameBytesAtOneLatency) {
  const Bank bank = bank_of_wavs(speech_folder / "../cards");
  ::setenv("RC_PARAMS", "seed=1 max_success=150 noshrink=1", 0);
  EXPECT_TRUE(rc::check([&] { check_cuts({.noise = bank, .speech = bank, .rirs = bank}); }));
}

TEST(StreamProperties, StepsThatMeasureNothingGiveTheClipsBytesAndTrace) {
  ::setenv("RC_PARAMS", "seed=1 max_success=150 noshrink=1", 0);
  EXPECT_TRUE(rc::check(check_against_the_clip));
}

}  // namespace badline::test
