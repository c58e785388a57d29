#include <algorithm>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(Level, MatchesTheItuVector) {
  SKIP_WITHOUT_DATA();
  const Samples voice = read_raw_vector(data_folder() / "itu/p56/voice.src");
  const Samples out = run_steps("{type: level, level_dbov: -30}", voice).audio;
  EXPECT_NEAR(power_db(out) - power_db(voice), -30 - -25.33, 0.1);
}

TEST(Level, DependsNeitherOnTheInputLevelNorOnPauses) {
  const double expected = power_db(run_steps("{type: level}", speech()).audio);
  EXPECT_NEAR(power_db(run_steps("{type: gain, gain_db: -63}, {type: level}", speech()).audio),
              expected, 0.1);
  Samples paused = speech();
  paused.resize(3 * paused.size());
  const Samples out = run_steps("{type: level}", paused).audio;
  EXPECT_NEAR(power_db(std::span(out).first(speech().size())), expected, 0.2);
}

TEST(Level, OfASteadyToneIsItsPower) {
  EXPECT_NEAR(power_db(run_steps("{type: level, level_dbov: -20}", tone(440, 16000, 5)).audio), -20,
              0.05);
}

TEST(Level, LeavesSilenceAlone) {
  EXPECT_EQ(run_steps("{type: level}", Samples(99)).audio, Samples(99));
}

TEST(Level, RefusesAClipBeyondMeasure) {
  EXPECT_ERROR(run_steps("&up {type: gain, gain_db: 120}, *up, *up, *up, {type: level}", speech()),
               "too loud");
}

TEST(Gain, ChangesTheLevelByTheAskedDecibels) {
  EXPECT_NEAR(power_db(run_steps("{type: gain, gain_db: -7.5}", speech()).audio),
              power_db(speech()) - 7.5, 1e-4);
}

TEST(ClipStep, CutsAtTheThresholdAndNowhereElse) {
  Samples expected = speech();
  for (float& sample : expected) sample = std::clamp(sample, -0.1F, 0.1F);
  ASSERT_NE(expected, speech());
  EXPECT_EQ(run_steps("{type: clip, threshold_db: -20}", speech()).audio, expected);
}

TEST(Headroom, ALoudClipIsScaledDownAndTheTraceHasTheGain) {
  const Output out = run_steps("{type: gain, gain_db: 20}", tone(400, 16000));
  EXPECT_LE(std::ranges::max(out.audio), 1);
  EXPECT_LT(fit_tone(out.audio, 400, 16000).rest_db, -100);
  EXPECT_NEAR(out.trace.find("headroom")->at("gain_db").number(), -13.98, 0.01);
}

TEST(Headroom, IsMadeBeforeASixteenBitCodec) {
  const Output out = run_steps("{type: gain, gain_db: 20}, {type: g711}", tone(410, 16000));
  EXPECT_LT(out.trace.find("g711")->at("headroom_gain_db").number(), -13);
  const ToneFit fit = fit_tone(out.audio, 410, 16000);
  EXPECT_GT(fit.level_db - fit.rest_db, 33);
}

TEST(Headroom, FullScaleItselfIsLeftAlone) {
  const Samples extremes = {-1, 1, 0};
  EXPECT_EQ(run_steps("", extremes).audio, extremes);
}

}  // namespace badline::test
