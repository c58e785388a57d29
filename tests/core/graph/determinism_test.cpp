#include <fftw3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "dsp/vector_math.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

constexpr const char* busy_recipe =
    "{type: speed, factor: {min: 0.9, max: 1.1}}, {type: reverb, rt60_s: {min: 0.2, max: 0.4}},"
    "{type: babble, snr_db: 15}, {type: noise, snr_db: 20, snr_reference: active},"
    "{type: colored_noise, color: {choice: [white, pink]}, snr_db: 30}, {type: level},"
    "{type: band_pass, low_hz: 100}, {type: packet_loss, rate: 0.1, conceal: plc},"
    "{type: g711, loss: {rate: 0.1}},"
    "{type: opus, bitrate_kbps: 40, complexity: 0, fec: true, loss: {rate: 0.1}}";

Bank with_cache(const Bank& bank, std::size_t bytes) {
  return Bank(std::shared_ptr<const BankSource>(std::make_shared<Bank>(bank), bank.source()),
              bytes);
}

/// Its small caches make every clip evict another's blocks.
Graph busy_graph(std::uint64_t seed = 0) {
  return graph_of(busy_recipe,
                  {.seed = seed,
                   .noise = with_cache(bank_of_wavs(speech_folder / "../cards"), 200'000),
                   .speech = with_cache(speech_bank(), 600'000)});
}

std::span<const float> half_a_second() { return std::span(speech()).subspan(8000, 8000); }

}  // namespace

TEST(Determinism, SeedIdAndEpochEachChangeTheAudio) {
  const Samples base = busy_graph()(half_a_second(), 16000, {"a"}).audio;
  EXPECT_EQ(busy_graph()(half_a_second(), 16000, {"a"}).audio, base);
  EXPECT_NE(busy_graph(1)(half_a_second(), 16000, {"a"}).audio, base);
  EXPECT_NE(busy_graph()(half_a_second(), 16000, {"b"}).audio, base);
  EXPECT_NE(busy_graph()(half_a_second(), 16000, {"a", 1}).audio, base);
  EXPECT_NE(busy_graph(1)(half_a_second(), 16000, {"a", 0}).audio,
            busy_graph(0)(half_a_second(), 16000, {"a", 1}).audio);
}

TEST(Determinism, OrderAndThreadsChangeNothing) {
  std::vector<std::string> ids(24);
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = std::to_string(i);
  const std::vector audios(ids.size(), half_a_second());
  const auto together = busy_graph().batch(audios, 16000, ids, {.epoch = 2, .threads = 6});
  const Graph graph = busy_graph();
  for (std::size_t i = ids.size(); i-- > 0;) {
    const Output alone = graph(audios[i], 16000, {ids[i], 2});
    EXPECT_EQ(alone.audio, together[i].audio);
    EXPECT_EQ(alone.trace.to_json(), together[i].trace.to_json());
  }
}

TEST(Determinism, AChildForkedWhileOthersWorkGivesTheSameAudio) {
  const Graph graph = busy_graph();
  const Samples expected = graph(half_a_second(), 16000, {"a"}).audio;
#if !defined(__SANITIZE_ADDRESS__)  // Its allocator can stay locked in the child.
  const std::jthread other([&](const std::stop_token& stop) {
    for (std::uint64_t epoch = 0; !stop.stop_requested(); ++epoch) {
      graph(half_a_second().first(200), 16000, {"b", epoch});
    }
  });
#endif
  for (int round = 0; round < 20; ++round) {
    const pid_t child = ::fork();
    if (child == 0) {
      ::alarm(120);
      ::_exit(graph(half_a_second(), 16000, {"a"}).audio == expected ? 0 : 1);
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    ASSERT_EQ(status, 0);
  }
}

TEST(Determinism, Avx2AndAvx512GiveTheSameSamples) {
  if (detail::vector_target() != std::string_view("AVX3")) {
    GTEST_SKIP() << "this processor has no AVX-512";
  }
  std::vector<Samples> outputs;
  const Samples input = resample(speech(), 16000, 44100);
  on_every_target([&](bool fused) {
    if (fused) outputs.push_back(busy_graph()(input, 44100, {"a"}).audio);
  });
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_EQ(outputs[0], outputs[1]);
}

TEST(Determinism, AnotherLibrarysFftwWisdomChangesNothing) {
  const auto reverberant = [] { return run_steps("{type: reverb, rt60_s: 3}", speech()).audio; };
  int channel[2];
  ASSERT_EQ(::pipe(channel), 0);
  const auto hash = [](const Samples& samples) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(samples.data()), 4 * samples.size()});
  };
  if (::fork() == 0) {
    fftwf_complex* in = fftwf_alloc_complex(8192);
    fftwf_complex* out = fftwf_alloc_complex(8192);
    fftwf_plan_dft_1d(8192, in, out, FFTW_FORWARD, FFTW_MEASURE);
    const std::size_t childs = hash(reverberant());
    ::_exit(::write(channel[1], &childs, sizeof childs) < 0);
  }
  ::close(channel[1]);
  std::size_t childs = 0;
  ASSERT_GT(::read(channel[0], &childs, sizeof childs), 0);
  ::wait(nullptr);
  EXPECT_EQ(childs, hash(reverberant()));
}

TEST(Determinism, EditingOneStepLeavesTheOthersDrawsAlone) {
  const auto noise_entry = [](const char* steps) {
    const Output out = graph_of(steps, {.noise = speech_bank()})(half_a_second(), 16000, {"a"});
    Value entry = *out.trace.find("noise");
    entry.erase("gain_db");
    return entry.to_json();
  };
  const std::string alone = noise_entry("{type: noise, snr_db: {min: 0, max: 20}}");
  EXPECT_EQ(noise_entry("{type: speed, factor: 0.8}, {type: gain, gain_db: {min: -3, max: 3}},"
                        "{type: noise, snr_db: {min: 0, max: 20}}, {type: noise, snr_db: 9}"),
            alone);
  EXPECT_EQ(noise_entry("{type: noise, name: new, p: 0, snr_db: 1},"
                        "{type: chain, steps: [{type: noise, snr_db: {min: 0, max: 20}}]}"),
            alone);
}

TEST(Determinism, AnSnrSweepHearsTheSameNoise) {
  const GraphOptions banks{.noise = speech_bank(), .speech = speech_bank()};
  for (const std::string type : {"noise", "babble", "colored_noise"}) {
    const auto added = [&](const char* snr) {
      const Graph graph = graph_of("{type: " + type + ", snr_db: " + snr + "}", banks);
      return difference(graph(speech(), 16000, {"a"}).audio, speech());
    };
    Samples soft = added("30");
    for (float& sample : soft) sample *= 10;
    EXPECT_GT(snr_db(added("10"), soft), 80) << type;
  }
}

// A change here changes users' audio, and belongs in the changelog.
TEST(Determinism, DrawsArePinned) {
  const Graph graph("call-train", {.seed = 7, .noise = speech_bank(), .speech = speech_bank()});
  const auto draws = [&](const char* id, std::uint64_t epoch) {
    std::string text;
    for (const Value& step : graph(half_a_second(), 16000, {id, epoch}).trace.steps) {
      for (const char* name : {"type", "factor", "rt60_s", "voices", "snr_db", "offset_s", "law",
                               "bitrate_kbps", "loss", "seed"}) {
        if (const Value* value = step.find(name)) text += value->to_text() + " ";
      }
    }
    return text;
  };
  EXPECT_EQ(draws("clip-17", 3), "speed 1.1 clean ");
  EXPECT_EQ(draws("1088-134315-0040", 0), "speed 1.0 opus 17.979165326149946 ");
  EXPECT_EQ(draws("ზარი", 12), "speed 1.0 g711 mu ");
  EXPECT_EQ(draws("a", 5),
            R"(speed 0.9 opus 10.810378084601059 {"rate":0.025219658298890897} 36515618921838 )");
  EXPECT_EQ(draws("b", 2), "speed 1.1 babble 3 11.480543407195427 clean ");

  EXPECT_EQ(draws("e", 2), "speed 1.1 reverb 0.397758757277495 3518812687379 clean ");
}

}  // namespace badline::test
