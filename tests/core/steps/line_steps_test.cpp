// What a line or a handset does to the sound: agc, echo, hum, dtmf and equalizer.
#include <algorithm>
#include <cmath>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

TEST(Agc, BringsSteadySoundToItsTargetWithinItsGainLimit) {
  const auto settled_db = [](double amplitude) {
    return power_db(middle(
        run_steps("{type: agc, target_dbov: -20, max_gain_db: 20}", tone(400, 16000, 1, amplitude))
            .audio));
  };
  EXPECT_NEAR(settled_db(0.9), -20, 0.1);
  EXPECT_NEAR(settled_db(0.03), -20, 0.1);
  EXPECT_NEAR(settled_db(0.001), power_db(tone(400, 16000, 1, 0.001)) + 20, 0.1);
  EXPECT_EQ(run_steps("{type: agc}", Samples(999)).audio, Samples(999));
}

TEST(Agc, FollowsARiseByItsAttackAndAFallByItsRelease) {
  Samples clip = tone(400, 16000, 6, 0.05);
  std::ranges::copy(tone(400, 16000, 1, 0.5), clip.begin() + 48000);
  const Samples out =
      run_steps("{type: agc, target_dbov: -26, attack_ms: 20, release_ms: 200}", clip).audio;
  const auto level_at = [&](double time_s) {
    return power_db(std::span(out).subspan(std::lround(time_s * 16000), 160));
  };
  EXPECT_NEAR(level_at(3.1), -26, 0.3);
  // One time constant after a fall of 20 dB, it still expects 1 + 99 / e times the power.
  EXPECT_NEAR(level_at(4.2), -26 - 10 * std::log10(1 + 99 / std::exp(1)), 0.5);
  EXPECT_NEAR(level_at(5.9), -26, 0.3);
}

TEST(Echo, ComesOnceAtItsDelayAndLevelOrAgainWithFeedback) {
  Samples click(2000);
  click[10] = 0.5;
  Samples expected = click;
  expected[810] = 0.05;
  EXPECT_GT(snr_db(expected, run_steps("{type: echo, delay_ms: 50, gain_db: -20}", click).audio),
            120);
  expected[1610] = 0.005;
  EXPECT_GT(
      snr_db(expected,
             run_steps("{type: echo, delay_ms: 50, gain_db: -20, feedback: true}", click).audio),
      120);
}

TEST(Hum, HasItsSnrAndItsHarmonics) {
  const auto clip = std::span(speech()).first(32123);
  const Samples out =
      run_steps("{type: hum, frequency_hz: 60, harmonics: 3, snr_db: 15}", clip).audio;
  EXPECT_NEAR(snr_db(clip, out), 15, 0.01);
  const Samples hum = difference(out, clip);
  const auto level_db = [&](double hz) { return fit_tone(hum, hz, 16000).level_db; };
  EXPECT_NEAR(level_db(120) - level_db(60), -6.02, 0.1);
  EXPECT_NEAR(level_db(180) - level_db(60), -9.54, 0.1);
  EXPECT_LT(level_db(240) - level_db(60), -40);
}

TEST(Dtmf, PlaysEachKeysTwoTonesAtItsTimeAndSnr) {
  const Samples clip = white_noise(16000, 1, 0.05);
  const Samples added = difference(
      run_steps("{type: dtmf, keys: '1#', start_s: 0.25, snr_db: -6}", clip).audio, clip);
  const auto key = [&](std::size_t i) { return std::span(added).subspan(4000 + i * 3200, 1600); };
  const double frequencies[2][2] = {{697, 1209}, {941, 1477}};
  for (const int i : {0, 1}) {
    EXPECT_NEAR(power_db(key(i)), power_db(clip) + 6, 0.01);
    for (const double hz : frequencies[i]) {
      EXPECT_NEAR(fit_tone(key(i), hz, 16000).level_db + power_db(tone(hz, 16000)),
                  power_db(key(i)) - 3, 0.3);
    }
  }
  EXPECT_LE(std::ranges::count_if(added, [](float x) { return x != 0; }), 3200);
}

TEST(Dtmf, DrawsKeysThatFitAndSaysWhenSomeDoNot) {
  const Value drawn =
      run_steps("{type: dtmf, count: 4, snr_db: 0}", white_noise(16000)).trace.steps[0];
  EXPECT_EQ(drawn.at("keys").string().size(), 4);
  EXPECT_LE(drawn.at("start_s").number(), 0.3);
  EXPECT_EQ(run_steps("{type: dtmf, count: 4, snr_db: 0}", white_noise(4000))
                .trace.steps[0]
                .at("keys_past_the_end"),
            2);
  EXPECT_ERROR(graph_of("{type: dtmf, keys: '12x', snr_db: 0}"), "0123456789*#ABCD");
}

TEST(Equalizer, HasTheGainsOfItsTraceAndNoDelay) {
  for (const int rate : {8000, 16000, 44100}) {
    const Graph graph = graph_of("{type: equalizer, max_gain_db: 12}", {}, rate);
    const Value gains = graph(Samples(1), rate, {"clip"}).trace.steps[0].at("gains_db");
    double hz = 250;
    for (const Value& gain_db : gains.list()) {
      EXPECT_LE(std::abs(gain_db.number()), 12);
      const double heard_hz = std::min(hz, 0.49 * rate);
      const Samples clip = tone(heard_hz, rate, 0.2, 0.05);
      const Samples out = graph(clip, rate, {"clip"}).audio;
      EXPECT_NEAR(fit_tone(out, heard_hz, rate).level_db, gain_db.number() - 20, 0.5) << hz;
      hz *= 2;
    }
    EXPECT_GT(hz, rate / 2);
  }
  const Samples noise = white_noise(4000);
  EXPECT_EQ(lag(noise, run_steps("{type: equalizer}", noise).audio), 0);
}

}  // namespace
}  // namespace badline::test
