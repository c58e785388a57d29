#include <fmt/core.h>

#include <set>

#include "badline/manifest.hpp"
#include "dsp/levels.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

class Mixing : public testing::Test {
 protected:
  /// Adds a recording to the folder, as floats so that it reads back exactly.
  Clip add(const std::string& id, const Samples& samples, const std::string& speaker = "",
           int rate = 16000) {
    save(folder_ / (id + ".wav"), samples, rate, AudioFormat::wav_float);
    return {.id = id, .path = folder_ / (id + ".wav"), .speaker = speaker};
  }

  static std::multiset<std::string> voices_in(const Output& out) {
    std::multiset<std::string> ids;
    for (const Value& source : out.trace.steps[0].at("sources").list()) {
      ids.insert(source.at("file").string());
    }
    return ids;
  }

  TempFolder folder_;
};

TEST_F(Mixing, EveryKindOfNoiseMeetsItsSnr) {
  add("hiss", white_noise(30000), "", 44100);
  const GraphOptions banks{.noise = folder_.path(), .speech = speech_folder};
  for (const char* step : {"noise", "babble", "colored_noise", "colored_noise, color: pink",
                           "colored_noise, color: brown"}) {
    for (const double snr : {0, 10, 40}) {
      const Graph graph = graph_of(fmt::format("{{type: {}, snr_db: {}}}", step, snr), banks);
      EXPECT_NEAR(snr_db(speech(), graph(speech(), 16000, {"a"}).audio), snr, 0.05) << step;
    }
  }
}

TEST_F(Mixing, RealNoiseMeetsItsSnrOnRealSpeech) {
  SKIP_WITHOUT_DATA();
  const std::vector<Clip> clips = read_clips(data_folder() / "speech/train.jsonl");
  for (const char* bank : {"musan", "noise-44k"}) {
    const Graph graph =
        graph_of("{type: noise, snr_db: {min: -5, max: 30}}", {.noise = data_folder() / bank});
    for (const Clip& clip : std::span(clips).first(12)) {
      Output out = graph(clip);
      if (const Value* headroom = out.trace.find("headroom")) {
        for (float& x : out.audio) x /= detail::db_to_amplitude(headroom->at("gain_db").number());
      }
      EXPECT_NEAR(snr_db(load(clip).samples, out.audio), out.trace.steps[0].at("snr_db").number(),
                  0.05);
    }
  }
}

TEST_F(Mixing, ActiveReferenceIgnoresPauses) {
  Samples paused = speech();
  paused.resize(4 * paused.size());
  const char* const step = "{type: colored_noise, snr_db: 20, snr_reference: active}";
  EXPECT_NEAR(power_db(difference(run_steps(step, paused).audio, paused)),
              detail::power_to_db(detail::measure_active_speech(speech(), 16000).power) - 20, 0.2);
}

TEST_F(Mixing, ColoursFallByTheirSlopes) {
  const Samples input = tone(7000, 16000, 8, 0.1);
  for (const auto& [color, db_per_octave] :
       {std::pair{"white", 0.0}, {"pink", 3.01}, {"brown", 6.02}}) {
    const Samples noise = difference(
        run_steps(fmt::format("{{type: colored_noise, color: {}, snr_db: 0}}", color), input).audio,
        input);
    const double fall =
        band_density_db(noise, 200, 400, 16000) - band_density_db(noise, 3200, 6400, 16000);
    EXPECT_NEAR(fall / 4, db_per_octave, 0.2) << color;
  }
}

TEST_F(Mixing, SilenceStaysSilentAndTheTraceSaysSo) {
  const Output out = run_steps("{type: colored_noise, snr_db: 10}", Samples(800));
  EXPECT_EQ(out.audio, Samples(800));
  EXPECT_EQ(out.trace.steps[0].at("skipped").string(), "the clip is silent");
}

TEST_F(Mixing, NoiseIsNeverSilentAndLoopsWhenShort) {
  Samples mostly_silent(20 * 16000);
  mostly_silent[16000] = 0.5;
  add("empty", {});
  add("silent", Samples(32000));
  add("knock", mostly_silent);
  add("short", white_noise(100));
  const Graph graph = graph_of("{type: noise, snr_db: 30}", {.noise = folder_.path()});
  const Samples clip = tone(440, 16000, 1, 0.1);
  std::set<std::string> used;
  for (int id = 0; id < 40; ++id) {
    const Output out = graph(clip, 16000, {std::to_string(id)});
    EXPECT_NEAR(snr_db(clip, out.audio), 30, 0.05);
    used.insert(out.trace.steps[0].at("file").string());
    if (out.trace.steps[0].at("file") != "short") continue;
    const Samples added = difference(out.audio, clip);
    EXPECT_GT(snr_db(std::span(added).first(100), std::span(added).last(100)), 80);
  }
  EXPECT_EQ(used, (std::set<std::string>{"knock", "short"}));
}

TEST_F(Mixing, ABankOfSilenceIsAnError) {
  add("silent", Samples(32000));
  const Graph graph = graph_of("{type: noise, snr_db: 10}", {.noise = folder_.path()});
  EXPECT_ERROR(graph(speech(), 16000, {"a"}), "every recording in the noise bank is silent");
}

TEST_F(Mixing, NoiseComesFromAllOfEveryRecording) {
  for (int i = 0; i < 20; ++i) add(std::to_string(i), white_noise(16000, i));
  const Graph graph = graph_of("{type: noise, snr_db: 10}", {.noise = folder_.path()});
  std::set<std::pair<std::string, int>> quarters;
  for (int id = 0; id < 1500; ++id) {
    const Value step = graph(Samples(16, 0.1F), 16000, {std::to_string(id)}).trace.steps[0];
    quarters.emplace(step.at("file").string(), step.at("offset_s").number() * 4);
  }
  EXPECT_EQ(quarters.size(), 80);
}

TEST_F(Mixing, BabbleVoicesAreAtEqualLevel) {
  add("loud", tone(500, 16000, 1, 0.9));
  add("soft", tone(1500, 16000, 1, 0.001));
  const Graph graph = graph_of("{type: babble, voices: 2, snr_db: 0}", {.speech = folder_.path()});
  const Samples out = graph(tone(3000, 16000, 1, 0.1), 16000, {"a"}).audio;
  EXPECT_NEAR(fit_tone(out, 500, 16000).level_db, fit_tone(out, 1500, 16000).level_db, 0.01);
}

TEST_F(Mixing, BabbleLeavesOutTheClipAndItsSpeaker) {
  const Samples own = white_noise(800, 0);
  const std::vector clips = {add("a1", own, "a"), add("a2", white_noise(800, 1), "a"),
                             add("b1", white_noise(800, 2), "b"), add("c1", white_noise(800, 3))};
  const Graph graph = graph_of("{type: babble, voices: 4, snr_db: 0}", {.speech = Bank(clips)});
  using Ids = std::multiset<std::string>;
  for (std::uint64_t epoch = 0; epoch < 10; ++epoch) {
    EXPECT_EQ(voices_in(graph(own, 16000, {"a1", epoch})), (Ids{"b1", "b1", "c1", "c1"}));
    EXPECT_EQ(voices_in(graph(speech(), 16000, {"new", epoch, "b"})).count("b1"), 0);
    EXPECT_EQ(voices_in(graph(own, 16000, {"a1-renamed", epoch})).count("a1"), 0);
  }
}

TEST_F(Mixing, BabbleAsksForABankWhenThereIsNoOtherSpeaker) {
  const std::vector clips = {add("a1", white_noise(800, 0), "a"),
                             add("a2", white_noise(800, 1), "a")};
  const char* const step = "{type: babble, voices: 2, snr_db: 0}";
  EXPECT_ERROR(graph_of(step, {.speech = Bank(clips)})(clips[0]), "speech=");
  EXPECT_ERROR(graph_of(step, {.speech = clips[0].path})(clips[0]), "speech=");
}

}  // namespace badline::test
