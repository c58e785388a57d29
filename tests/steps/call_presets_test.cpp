#include <algorithm>

#include "core/streams/streaming.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

/// The loud stretches of 32 ms over the quiet ones.
double pause_depth_db(std::span<const float> samples) {
  std::vector<double> levels_db;
  for (; samples.size() >= 512; samples = samples.subspan(512)) {
    levels_db.push_back(
        std::max(-120.0, power_db(centred({samples.begin(), samples.begin() + 512}))));
  }
  std::ranges::sort(levels_db);
  return levels_db[levels_db.size() * 4 / 5] - levels_db[levels_db.size() / 20];
}

double low_notes_db(std::span<const float> samples) {
  return band_density_db(samples, 60, 150, 16000) - band_density_db(samples, 400, 1000, 16000);
}

double median_of_draws(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

TEST(Presets, AllLoadAndSayWhatTheyAre) {
  for (const Preset& each : presets()) {
    const std::string name(each.name);
    if (each.summary().starts_with("Recipe: ")) {
      EXPECT_FALSE(Recipe::load(name).definition().at("steps").list().empty());
      EXPECT_EQ(
          load_conditions(name).at(1).recipe.to_yaml(),
          Recipe(Value::Map{{"steps", Recipe::load(name).definition().at("steps")}}).to_yaml());
    } else {
      EXPECT_TRUE(contains(each.summary(), "Condition set: "));
      EXPECT_GT(load_conditions(name).size(), 1);
      EXPECT_ERROR(Recipe::load(name), "this is a condition set");
    }
  }
}

TEST(CallPresets, HaveTheQuietPausesThinBassAndSpreadOfLevelsOfRealCalls) {
  // A second of the faint noise of a room, and then speech.
  Samples clip = white_noise(16000, 1, 0.001);
  const Samples voice = centred(speech());
  clip.insert(clip.end(), voice.begin(), voice.begin() + 32000);
  ASSERT_LT(pause_depth_db(clip), 40);
  for (const char* name : {"call-center", "mobile-2g", "mobile-hd", "voip-to-mobile"}) {
    const Graph graph(name);
    std::vector<double> depths_db;
    std::vector<double> lows_db;
    std::vector<double> levels_db;
    for (int id = 0; id < 11; ++id) {
      const Samples call = graph(clip, 16000, {std::to_string(id)}).audio;
      depths_db.push_back(pause_depth_db(call));
      lows_db.push_back(low_notes_db(call));
      levels_db.push_back(power_db(call));
    }
    EXPECT_GT(median_of_draws(depths_db), 45) << name;
    EXPECT_LT(median_of_draws(lows_db), low_notes_db(clip) - 3) << name;
    EXPECT_GT(std::ranges::max(levels_db) - std::ranges::min(levels_db), 8) << name;
  }
}

TEST(CallPresets, RunWithNoBankAndAddBackgroundSoundWithOne) {
  const Samples clip = tone(440, 16000, 0.05);
  for (const char* name :
       {"bluetooth", "call-center", "call-today", "car", "meeting-app", "mobile-2g", "mobile-hd",
        "speakerphone", "voice-note", "voip-to-mobile"}) {
    const Graph bare(name);
    const Graph with_noise(name, {.noise = speech_bank()});
    int noisy = 0;
    for (int id = 0; id < 8; ++id) {
      EXPECT_FALSE(bare(clip, 16000, {std::to_string(id)}).trace.find("noise")) << name;
      noisy += with_noise(clip, 16000, {std::to_string(id)}).trace.find("noise") != nullptr;
    }
    EXPECT_GT(noisy, 0) << name;
  }
}

TEST(CallPresets, StreamAtAboutTheLevelOfAWholeClip) {
  const auto levelled = [](const Samples& audio) { return run_steps("{type: level}", audio); };
  const Samples voice = levelled({speech().begin(), speech().begin() + 48000}).audio;
  const GraphOptions banks{.noise = Bank({BankEntry{"hiss", {white_noise(20000), 16000}}})};
  for (const char* name : {"phone-line", "voip", "mobile-2g", "mobile-hd", "voip-to-mobile",
                           "call-center", "speakerphone", "bluetooth", "car", "meeting-app",
                           "voice-note", "phone-processing", "mobile-network"}) {
    const Graph graph(name, banks);
    const Output whole = graph(voice, 16000, {"clip"});
    const Output live = stream_through(graph, voice);
    ASSERT_EQ(live.audio.size(), whole.audio.size()) << name;
    EXPECT_NEAR(lag(whole.audio, live.audio), 0, 1) << name;
    EXPECT_NEAR(levelled(live.audio).trace.steps[0].at("gain_db").number(),
                levelled(whole.audio).trace.steps[0].at("gain_db").number(), 3)
        << name;
  }
}

}  // namespace badline::test
