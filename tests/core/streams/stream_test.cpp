#include <cmath>
#include <limits>
#include <thread>

#include "badline/error.hpp"
#include "badline/step.hpp"
#include "core/streams/streaming.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

std::size_t latency_of(std::string_view steps, int input_rate = 16000) {
  return graph_of(steps).stream(input_rate, {"a"}).latency();
}

float largest(const Samples& samples) {
  return std::abs(std::ranges::max(samples, {}, [](float sample) { return std::abs(sample); }));
}

}  // namespace

TEST(Stream, PhoneLineIsTheClipsAudioWithin30MsAtAnyRate) {
  const Graph graph("phone-line");
  for (const int rate : {8000, 16000, 22050, 44100, 48000}) {
    const auto voice = std::span(speech()).first(12000);
    Stream stream = graph.stream(rate, {"call"});
    EXPECT_LT(stream.latency(), 16 * 18U) << rate;
    EXPECT_EQ(streamed(stream, voice, [] { return 1; }), graph(voice, rate, {"call"}).audio)
        << rate;
  }
}

TEST(Stream, WaitsForNoMoreThanItsFramesNeed) {
  EXPECT_EQ(latency_of("{type: echo, delay_ms: 50, gain_db: -9}, {type: packet_loss, rate: 0.1, "
                       "conceal: plc}, {type: colored_noise, snr_db: 9}, {type: level}"),
            0U);
  const std::size_t opus = latency_of("{type: opus, bitrate_kbps: 32, loss: {rate: 0.1}}");
  EXPECT_EQ(opus, 319U + 104);
  EXPECT_EQ(latency_of("{type: opus, bitrate_kbps: 32, loss: {rate: 0.1}, fec: true}"), opus + 320);
  // Frames that line up are waited for once.
  EXPECT_EQ(latency_of("{type: gate}, {type: agc}, {type: opus, bitrate_kbps: 32}"), opus);
  EXPECT_EQ(latency_of("{type: gsm}, {type: g726}"), latency_of("{type: gsm}"));
}

TEST(Stream, LosesThePacketsThatTheClipLoses) {
  const Samples voice = centred(speech());
  for (const char* steps :
       {"{type: opus, bitrate_kbps: 8, loss: {rate: 0.2, burst: 3}}",
        "{type: opus, bitrate_kbps: 32, fec: true, jitter: {mean_ms: 30}}",
        "{type: g722}, {type: packet_loss, rate: 0.4, frame_ms: 1, conceal: plc}"}) {
    const Output live = stream_through(graph_of(steps), voice);
    const Output whole = run_steps(steps, voice);
    EXPECT_GT(live.trace.steps.back().at("lost_packets").integer(), 20) << steps;
    EXPECT_EQ(live.trace, whole.trace) << steps;
    EXPECT_TRUE(live.audio == whole.audio) << steps;
  }
}

TEST(Stream, FiltersGiveTheClipsAudioButForRounding) {
  for (const char* steps : {"{type: band_pass, low_hz: 50, high_hz: 3000}", "{type: handset}",
                            "{type: equalizer, curve: {100: -20, 300: 0}, max_gain_db: 6}"}) {
    const Output whole = run_steps(steps, speech());
    EXPECT_LT(largest(difference(stream_through(graph_of(steps), speech()).audio, whole.audio)),
              1e-6)
        << steps;
  }
}

TEST(Stream, ARoomIsTheClipsButForItsLevel) {
  const Samples voice = centred(speech());
  for (const char* steps : {"{type: reverb, rt60_s: 0.8}", "{type: room, rt60_s: 0.5}"}) {
    Samples live = stream_through(graph_of(steps), voice).audio;
    const Samples whole = run_steps(steps, voice).audio;
    const double off_db = power_db(live) - power_db(whole);
    EXPECT_NEAR(off_db, 0, 2) << steps;
    for (float& sample : live) sample *= static_cast<float>(std::pow(10, -off_db / 20));
    EXPECT_GT(snr_db(whole, live), 90) << steps;
  }
}

TEST(Stream, LimitsOverloadAndTracesIt) {
  Samples loud = tone(300, 16000, 2, 0.1);
  for (float& sample : std::span(loud).subspan(4000, 4000)) sample *= 40;
  const Output plain = stream_through(graph_of("{type: clean}"), loud);
  EXPECT_LE(largest(plain.audio), 1);
  EXPECT_NEAR(plain.trace.find("headroom")->at("gain_db").number(), -12.04, 0.1);
  // It is turned down, not cut off, and the rest of the call is left alone.
  EXPECT_LT(fit_tone(std::span(plain.audio).subspan(4000, 4000), 300, 16000).rest_db, -30);
  EXPECT_TRUE(std::equal(loud.begin() + 16000, loud.end(), plain.audio.begin() + 16000));

  const Output coded = stream_through(graph_of("{type: g722}"), loud);
  EXPECT_GT(coded.trace.find("g722")->at("limited_samples").integer(), 4000);
  EXPECT_GT(snr_db(plain.audio, coded.audio), 20);
}

TEST(Stream, ItsTraceIsReplayedOnlyWhereAClipGivesTheSame) {
  const Graph voip("voip");
  const auto voice = std::span(speech()).first(8000);
  const Output live = stream_through(voip, voice);
  EXPECT_TRUE(voip.replay(voice, 16000, live.trace).audio == live.audio);
  for (const char* steps : {"{type: hum, snr_db: 9}", "{type: gain, gain_db: 60}"}) {
    const Trace trace = stream_through(graph_of(steps), voice).trace;
    EXPECT_ERROR(voip.replay(voice, 16000, trace), "stream the call again");
  }
}

TEST(Stream, RefusesByNameWhateverTheDraw) {
  for (const std::string step : {"speed, factor: 1.1", "shift, shift_ms: 10"}) {
    EXPECT_ERROR(graph_of("{type: one_of, steps: [{type: clean}, {p: 0.001, type: " + step + "}]}")
                     .stream(16000, {"a"}),
                 "the step '" + step.substr(0, 5) + "' needs the whole clip");
  }
  EXPECT_EQ(latency_of("{type: speed, factor: 1.1, p: 0}"), 0U);
  EXPECT_ERROR(latency_of("{type: gsm, when: {duration: {min: 1}}}"), "goes by the duration");
  EXPECT_ERROR(latency_of("{type: gsm}", 16001), "cannot go from 16001 Hz to 16000 Hz");
  EXPECT_ERROR(Graph("voip").stream(16000, {""}), "the id is empty");
  EXPECT_ERROR(Graph("voip").stream(16000, {"a"}, {.speech_level_dbov = 26}), "from -90 to 0");
  for (const StepType* type : step_types()) {
    const bool changes_time =
        type->name == "speed" || type->name == "shift" || type->name == "tempo";
    EXPECT_TRUE(type->streams != changes_time || type->name.starts_with("test_")) << type->name;
  }
}

TEST(Stream, ARefusedFrameIsNotTaken) {
  const Graph graph("phone-line");
  const auto frame = std::span(speech()).first(2000);
  Stream stream = graph.stream(16000, {"clip"});
  Samples bad(3000);
  EXPECT_ERROR(stream.process(frame, std::span(bad).first(100)), "its buffer only 100");
  EXPECT_ERROR(stream.process(std::span(bad).first(2000), std::span(bad).subspan(1)), "overwrite");
  bad.back() = std::numeric_limits<float>::quiet_NaN();
  EXPECT_ERROR(stream.process(bad), "NaN");
  EXPECT_EQ(streamed(stream, frame, [] { return 160; }), graph(frame, 16000, {"clip"}).audio);
  EXPECT_ERROR(stream.process(frame), "has finished");
  EXPECT_ERROR(stream.finish(), "has finished");
}

TEST(Stream, CanGiveFrameForFrameInPlaceAndAtTheInputsRate) {
  const Graph graph("voip");
  Samples audio(speech().begin(), speech().begin() + 48 * 480);
  const Samples expected = resample(graph(audio, 24000, {"a"}).audio, 16000, 24000);
  Stream stream = graph.stream(24000, {"a"}, {.output_rate = 24000, .pad_start = true});
  for (std::size_t start = 0; start < audio.size(); start += 480) {
    const auto frame = std::span(audio).subspan(start, 480);
    ASSERT_EQ(stream.process(frame, frame).size(), 480U);
  }
  const Samples tail = stream.finish();
  EXPECT_EQ(tail.size(), stream.latency());
  audio.insert(audio.end(), tail.begin(), tail.end());
  Samples delayed(stream.latency());
  delayed.insert(delayed.end(), expected.begin(), expected.end());
  EXPECT_TRUE(audio == delayed);
}

TEST(Stream, StreamsOfOneGraphRunOnManyThreads) {
  const Graph graph = graph_of(
      "{type: babble, voices: 1, snr_db: 9}, {type: handset}, {type: g711, loss: {rate: 0.1}}",
      {.speech = speech_bank()});
  const auto voice = std::span(speech()).first(8000);
  std::vector<Output> outputs(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(outputs.size());
    for (Output& out : outputs) threads.emplace_back([&] { out = stream_through(graph, voice); });
  }
  for (const Output& out : outputs) EXPECT_TRUE(out.audio == stream_through(graph, voice).audio);
}

TEST(Stream, AUsersStepOptsIn) {
  const auto crackle = [](StepContext& step) {
    step.run([random = step.random()](std::span<float> samples) mutable {
      for (float& sample : samples) sample += random.chance(0.01) ? 0.1F : 0;
    });
  };
  register_step({.name = "test_live_crackle", .apply = crackle, .streams = true});
  register_step({.name = "test_clip_crackle", .apply = crackle});
  register_step({.name = "test_not_live",
                 .apply = [](StepContext& step) { step.samples().clear(); },
                 .streams = true});
  const char* steps = "{type: gsm}, {type: test_live_crackle}, {type: g711}";
  EXPECT_TRUE(stream_through(graph_of(steps), speech()).audio == run_steps(steps, speech()).audio);
  EXPECT_ERROR(latency_of("{type: test_clip_crackle}"), "'test_clip_crackle' needs the whole clip");
  EXPECT_ERROR(latency_of("{type: test_not_live}"), "'test_not_live' edits the clip");
}

}  // namespace badline::test
