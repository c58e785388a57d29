// overlap and noise_events, and the promises that all the steps of a call keep.
#include <algorithm>
#include <cmath>

#include "badline/manifest.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

std::span<const float> event_in(const Samples& samples, const Value& event) {
  const std::size_t start = std::lround(event.at("start_s").number() * 16000);
  return std::span(samples).subspan(start, std::lround(event.at("end_s").number() * 16000) - start);
}

std::size_t count_sounding(std::span<const float> samples) {
  return std::ranges::count_if(samples, [](float x) { return x != 0; });
}

TEST(OverlapStep, AddsAnotherTalkerOverItsShareAtItsRatio) {
  const Bank bank(speech_folder);
  const Graph graph = graph_of("{type: overlap, share: 0.25, snr_db: 5}", {.speech = bank});
  for (const Clip& clip : clips_of(bank)) {
    const Samples clean = centred(load(clip).samples);
    const Output out = graph(clean, 16000, {clip.id});
    const Value& entry = out.trace.steps[0];
    const Samples added = difference(out.audio, clean);
    const auto talk = event_in(added, entry);
    EXPECT_NE(entry.at("file").string(), clip.id);
    EXPECT_NEAR(talk.size(), clean.size() / 4.0, 1);
    EXPECT_NEAR(power_db(clean) - power_db(talk), 5, 0.01);
    EXPECT_EQ(count_sounding(added), count_sounding(talk));
  }
}

TEST(NoiseEvents, ComeAtTheirRateAndFindTheSoundInARecording) {
  const TempFolder folder;
  Samples bang(160000);
  std::ranges::copy(white_noise(2000), bang.begin() + 100000);
  save(folder / "bang.wav", bang, 16000);
  const GraphOptions banks{.noise = folder.path()};
  const Samples clip = tone(300, 16000, 4, 0.05);
  const Graph often = graph_of("{type: noise_events, per_minute: 120, snr_db: 0}", banks);
  EXPECT_EQ(often(clip, 16000, {"a"}).trace.steps[0].at("events").list().size(), 8);

  const Graph once =
      graph_of("{type: noise_events, per_minute: 0, duration_s: 0.2, snr_db: 3}", banks);
  for (const char* id : {"a", "b", "c"}) {
    const Output out = once(clip, 16000, {id});
    const Samples added = difference(out.audio, clip);
    const auto event = event_in(added, out.trace.steps[0].at("events").list().at(0));
    EXPECT_EQ(event.size(), 3200);
    EXPECT_NEAR(power_db(clip) - power_db(event), 3, 0.01);
    EXPECT_EQ(count_sounding(added), count_sounding(event));
  }
}

const std::vector<std::string> call_steps = {
    "{type: agc}",
    "{type: clock_drift, ppm: {min: -300, max: 300}}",
    "{type: dtmf, snr_db: 3}",
    "{type: echo, delay_ms: {min: 10, max: 90}, gain_db: -9}",
    "{type: equalizer}",
    "{type: hum, snr_db: 9}",
    "{type: jitter, mean_ms: 30}",
    "{type: noise_events, snr_db: 3}",
    "{type: overlap, snr_db: 3}",
    "{type: pad, before_s: {min: 0, max: 0.1}}",
    "{type: pitch, semitones: {min: 1, max: 3}}",
    "{type: shift, shift_ms: {min: 1, max: 50}}",
    "{type: tempo, factor: {min: 0.8, max: 1.2}}"};

TEST(CallSteps, ReplayAndOweNothingToOtherClipsOrTheVectorWidth) {
  const Bank bank(speech_folder);
  const auto clip = std::span(speech()).subspan(8000, 12345);
  for (const std::string& step : call_steps) {
    SCOPED_TRACE(step);
    const Graph graph = graph_of(step, {.noise = bank, .speech = bank});
    const Output first = graph(clip, 16000, {"clip"});
    EXPECT_FALSE(std::ranges::equal(first.audio, clip));
    graph(white_noise(3000), 16000, {"other"});
    EXPECT_EQ(graph.replay(clip, 16000, Trace::from_json(first.trace.to_json())).audio,
              first.audio);
    on_every_target([&](bool fused) {
      if (fused) {
        EXPECT_EQ(graph(clip, 16000, {"clip"}).audio, first.audio);
      }
    });
  }
}

TEST(CallSteps, TakeEmptyTinyAndSilentClips) {
  const Bank bank(speech_folder);
  for (const std::string& step : call_steps) {
    const Graph graph = graph_of(step, {.noise = bank, .speech = bank});
    for (const Samples& clip : {Samples(), Samples{0.1}, Samples(700)}) {
      const Samples out = graph(clip, 16000, {"clip"}).audio;
      if (clip.size() != 1) {
        EXPECT_EQ(count_sounding(out), 0) << step;
      }
    }
  }
}

TEST(CallPresets, KeepTheLengthAndHaveTheirRoutesBandwidth) {
  const Samples clip = white_noise(8001);
  for (const std::string name : {"mobile-2g", "mobile-hd", "voip-to-mobile", "call-center"}) {
    for (const char* id : {"a", "b", "c", "d"}) {
      const Samples out = Graph(name)(clip, 16000, {id}).audio;
      ASSERT_EQ(out.size(), clip.size());
      const double high_db =
          band_density_db(out, 4500, 6000, 16000) - band_density_db(out, 500, 3000, 16000);
      EXPECT_EQ(high_db > -30, name == "mobile-hd") << name << " " << high_db;
    }
  }
  for (const Condition& condition : load_conditions("codec-table")) {
    EXPECT_EQ(Graph(condition.recipe)(clip, 16000, {"a"}).audio == clip, condition.name == "clean");
  }
}

}  // namespace
}  // namespace badline::test
