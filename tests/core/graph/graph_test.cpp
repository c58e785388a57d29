#include "badline/graph.hpp"

#include <cmath>
#include <limits>
#include <map>

#include "badline/error.hpp"
#include "badline/step.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(Graph, AMissingBankNamesItsOption) {
  EXPECT_ERROR(Graph("call-train", {.speech = speech_bank()}), "pass noise=");
  EXPECT_ERROR(Graph("call-train", {.noise = speech_bank()}), "pass speech=");
}

TEST(Graph, RefusesBadInput) {
  const Graph graph("phone-line");
  const Samples broken = {0, std::numeric_limits<float>::infinity()};
  EXPECT_ERROR(graph(broken, 16000, {"a"}), "NaN or infinite");
  // This step reads the input in place, and would cut all of it off.
  EXPECT_ERROR(run_steps("{type: shift, shift_ms: 10000}", broken), "NaN or infinite");
  EXPECT_ERROR(graph(speech(), 16000, {}), "the id is empty");
  EXPECT_ERROR(graph(speech(), 0, {"a"}), "the sample rate is 0 Hz");
  const std::vector<std::span<const float>> audios = {speech(), broken};
  const std::vector<std::string> ids = {"good", "bad"};
  EXPECT_ERROR(graph.batch(audios, 16000, ids), "clip 'bad': the audio holds");
  EXPECT_ERROR(graph.batch(audios, 16000, std::span(ids).first(1)), "2 clips and 1 ids");
}

TEST(Graph, BringsInputToTheRecipesRate) {
  const Output out = graph_of("")(tone(1000, 44100), 44100, {"a"});
  EXPECT_EQ(out.sample_rate, 16000);
  EXPECT_GT(snr_db(middle(tone(1000, 16000)), middle(out.audio)), 70);
}

TEST(Graph, ABatchStopsWhenProgressSaysSo) {
  const std::vector<std::span<const float>> audios(10, speech());
  const std::vector<std::string> ids(10, "a");
  std::size_t last = 0;
  const auto progress = [&](std::size_t done, std::size_t) { return (last = done) < 3; };
  EXPECT_THROW(graph_of("").batch(audios, 16000, ids, {.threads = 1, .progress = progress}),
               Cancelled);
  EXPECT_EQ(last, 3);
}

TEST(Graph, CallTrainDrawsItsStatedShares) {
  const Graph graph("call-train", {.noise = speech_bank(), .speech = speech_bank()});
  constexpr int ids = 100'000;
  std::map<std::string, int> seen;
  for (int id = 0; id < ids; ++id) {
    const Output out = graph({}, 16000, {std::to_string(id)});
    for (const Value& step : out.trace.steps) {
      const std::string& type = step.at("type").string();
      ++seen[type];
      for (const char* name : {"factor", "law", "voices"}) {
        if (const Value* value = step.find(name)) ++seen[name + value->to_text()];
      }
      seen["loss"] += step.find("loss") != nullptr;
      seen["low rate"] += type == "opus" && step.at("bitrate_kbps").number() <= 12;
      seen["low snr"] += step.find("snr_db") && step.at("snr_db").number() < 10;
      seen["noisy line"] += type == "g711" && out.trace.find("noise");
    }
  }
  const std::map<std::string, double> shares = {
      {"factor0.9", 1 / 3.0}, {"factor1.0", 1 / 3.0}, {"factor1.1", 1 / 3.0},
      {"reverb", 0.1},        {"babble", 0.14},       {"noise", 0.21},
      {"voices3", 0.035},     {"voices6", 0.035},     {"low snr", 0.35 / 3},
      {"clean", 0.5},         {"g711", 0.2},          {"lawa", 0.1},
      {"opus", 0.3},          {"low rate", 0.15},     {"loss", 0.06},
      {"noisy line", 0.042}};
  for (const auto& [name, share] : shares) {
    EXPECT_NEAR(seen[name], share * ids, 4 * std::sqrt(ids * share * (1 - share))) << name;
  }
}

TEST(Containers, SomeOfTakesDistinctStepsByWeightInOrder) {
  const Graph graph = graph_of(
      "{type: some_of, count: {min: 1, max: 2}, steps: [{type: clean, name: a, weight: 3},"
      " {type: clean, name: never, weight: 0},"
      " {type: chain, steps: [{type: clean, name: b}, {type: clean, name: c}]}]}");
  std::map<std::string, int> seen;
  for (int id = 0; id < 4000; ++id) {
    std::string names;
    for (const Value& step : graph({}, 16000, {std::to_string(id)}).trace.steps) {
      names += step.at("name").string();
    }
    ++seen[names];
  }
  EXPECT_EQ(seen.size(), 3);
  EXPECT_NEAR(seen["a"], 1500, 120);
  EXPECT_NEAR(seen["bc"], 500, 90);
  EXPECT_NEAR(seen["abc"], 2000, 120);
}

TEST(Replay, NeedsNeitherTheSeedNorTheRecipe) {
  const GraphOptions banks{.seed = 9, .noise = speech_bank(), .speech = speech_bank()};
  const Output out = graph_of(
      "{type: speed, factor: {min: 0.9, max: 1.1}}, {type: reverb, rt60_s: {min: 0.2, max: 1}},"
      "{type: babble, snr_db: 3}, {type: noise, snr_db: 9}, {type: gain, gain_db: 30},"
      "{type: g711, loss: {rate: {min: 0.1, max: 0.2}}}, {type: gain, gain_db: 9}",
      banks)(speech(), 16000, {"a"});
  const Trace saved = Trace::from_json(out.trace.to_json());
  const Output again =
      graph_of("", {.noise = banks.noise, .speech = banks.speech}).replay(speech(), 16000, saved);
  EXPECT_EQ(again.audio, out.audio);
  EXPECT_EQ(again.trace.to_json(), out.trace.to_json());
  EXPECT_ERROR(graph_of("").replay(speech(), 16000, saved), "pass speech=");
  EXPECT_ERROR(
      graph_of("", {.noise = banks.noise, .speech = bank_of_wavs(speech_folder / "../cards")})
          .replay(speech(), 16000, saved),
      "which is not in this graph's bank");
}

TEST(Replay, ChecksAnEditedTrace) {
  EXPECT_ERROR(
      graph_of("").replay(speech(), 16000, Trace::from_json(R"([{"type":"speed","factor":0}])")),
      "trace: [0].factor: is 0");
}

TEST(Replay, KeepsNoMeasurementThatHasStoppedBeingTrue) {
  Trace edited = run_steps("{type: speed, factor: 0.9}", speech()).trace;
  edited.steps[0]["factor"] = 1.0;
  EXPECT_EQ(graph_of("").replay(speech(), 16000, edited).trace.map_time(2), 2);

  const Graph graph = graph_of("{type: colored_noise, snr_db: -30}, {type: g711}");
  const std::vector<float> silence(speech().size());
  const Trace loud = graph(speech(), 16000, {"a"}).trace;
  const Trace silent = graph(silence, 16000, {"a"}).trace;
  ASSERT_TRUE(loud.steps[1].find("headroom_gain_db"));
  ASSERT_TRUE(silent.steps[0].find("skipped"));
  EXPECT_EQ(graph.replay(silence, 16000, loud).trace.to_json(), silent.to_json());
  EXPECT_FALSE(graph.replay(speech(), 16000, silent).trace.steps[0].find("skipped"));
}

TEST(UserSteps, AreCheckedDrawnAndReplayedLikeAnyOther) {
  register_step({.name = "test_offset",
                 .parameters = {{.name = "most", .min = 0, .max = 1}},
                 .apply = [](StepContext& step) {
                   const double offset = step.random().uniform(0, step.number("most"));
                   for (float& sample : step.samples()) sample += static_cast<float>(offset);
                 }});
  EXPECT_ERROR(graph_of("{type: test_offset, most: 2}"), "a number from 0 to 1");
  const Graph graph = graph_of("{type: test_offset, most: {min: 0.1, max: 0.2}}");
  const Output out = graph(speech(), 16000, {"a"});
  EXPECT_NE(out.audio, graph(speech(), 16000, {"b"}).audio);
  EXPECT_EQ(graph.replay(speech(), 16000, out.trace).audio, out.audio);
  EXPECT_ERROR(register_step({.name = "opus", .apply = [](StepContext&) {}}), "already a step");
}

TEST(UserSteps, CannotLetNanOut) {
  register_step({.name = "test_nan", .apply = [](StepContext& step) { step.samples()[0] = NAN; }});
  EXPECT_ERROR(run_steps("{type: test_nan}", speech()), "NaN or infinite");
}

TEST(Graph, RefusesToOutgrowTheLengthLimitBeforeAnyStepRuns) {
  std::string steps = "{type: pad, after_s: 600}";
  for (int i = 0; i < 4; ++i) steps += ", {type: speed, factor: 0.25}";
  // The first step to run would refuse this sample.
  EXPECT_ERROR(run_steps(steps, Samples{NAN}),
               "the step 'speed' would make the clip 153600 s long");
}

}  // namespace badline::test
