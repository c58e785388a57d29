// The steps that move sound in time, or must not: tempo, pitch, clock_drift, shift and pad.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

/// How late each burst of a train is heard, against the time that the trace gives for it.
std::vector<double> burst_lateness_ms(const std::string& step) {
  constexpr int bursts = 20;
  const auto start_of = [](int i) { return 2000 + i * 4801; };
  Samples clip(start_of(bursts));
  for (int i = 0; i < bursts; ++i)
    std::ranges::copy(white_noise(1600, i), clip.begin() + start_of(i));
  const Output out = run_steps(step, clip);
  const auto place = [&](double input) { return out.trace.map_time(input / 16000) * 16000; };
  std::vector<double> lateness;
  for (int i = 0; i < bursts; ++i) {
    double energy = 0;
    double moment = 0;
    for (std::size_t n = std::lround(place(start_of(i) - 1500)); n < place(start_of(i) + 3100);
         ++n) {
      energy += out.audio[n] * out.audio[n];
      moment += out.audio[n] * out.audio[n] * static_cast<double>(n);
    }
    lateness.push_back((moment / energy - place(start_of(i) + 800)) / 16);
  }
  return lateness;
}

void expect_bursts_on_time(const std::string& step) {
  double sum_ms = 0;
  const std::vector<double> lateness = burst_lateness_ms(step);
  for (const double ms : lateness) {
    EXPECT_LT(std::abs(ms), 30) << step;
    sum_ms += ms;
  }
  EXPECT_LT(std::abs(sum_ms) / static_cast<double>(lateness.size()), 4) << step;
}

TEST(Tempo, ChangesTheLengthAndNotThePitch) {
  for (const double factor : {0.5, 0.9, 1.25, 2.0}) {
    const std::string step = fmt::format("{{type: tempo, factor: {}}}", factor);
    const Samples out = run_steps(step, tone(200, 16000)).audio;
    EXPECT_EQ(out.size(), std::lround(16000 / factor));
    EXPECT_NEAR(fit_tone(out, 200, 16000).level_db, 0, 0.5);
    expect_bursts_on_time(step);
  }
}

TEST(Pitch, ChangesThePitchAndNotTheTiming) {
  for (const double semitones : {-12.0, -2.3, 0.1, 4.0, 12.0}) {
    const std::string step = fmt::format("{{type: pitch, semitones: {}}}", semitones);
    const Samples out = run_steps(step, tone(200, 16000)).audio;
    ASSERT_EQ(out.size(), 16000);
    const auto level_at = [&](double cents) {
      return fit_tone(out, 200 * std::exp2((semitones + cents / 100) / 12), 16000).level_db;
    };
    EXPECT_NEAR(level_at(0), 0, 0.5);
    EXPECT_GT(level_at(0), std::max(level_at(-3), level_at(3)));
    expect_bursts_on_time(step);
  }
}

TEST(Tempo, LeavesTheProcessItsDenormalNumbers) {
  run_steps("{type: tempo, factor: 1.1}", Samples(100));
  const volatile float least_normal = std::numeric_limits<float>::min();
  EXPECT_GT(least_normal / 4, 0);
}

TEST(ClockDrift, PlaysATone60DecibelsCleanAtItsNewRate) {
  for (const double ppm : {-1000.0, -250.0, 0.5, 50.0, 1000.0}) {
    for (const double hz : {300.0, 7200.0}) {
      const Output out =
          run_steps(fmt::format("{{type: clock_drift, ppm: {}}}", ppm), tone(hz, 16000));
      const double factor = 1 + ppm * 1e-6;
      ASSERT_EQ(out.audio.size(), std::lround(16000 / factor));
      const Samples exact = tone(hz * factor, 16000, 1.1);
      EXPECT_GT(snr_db(middle(std::span(exact).first(out.audio.size())), middle(out.audio)), 60)
          << ppm;
      EXPECT_DOUBLE_EQ(out.trace.map_time(1), 1 / factor);
    }
  }
}

TEST(Shift, CutsOnlySilenceAndMovesTheLabels) {
  const Samples sound = white_noise(8000);
  Samples clip(1600);
  clip.insert(clip.end(), sound.begin(), sound.end());
  clip.resize(11200);
  for (const int ms : {-9000, -500, -60, 60, 500, 9000}) {
    const Output out = run_steps("{type: shift, shift_ms: " + std::to_string(ms) + "}", clip);
    const long start = std::lround(out.trace.map_time(0.1) * 16000);
    EXPECT_EQ(std::search(out.audio.begin(), out.audio.end(), sound.begin(), sound.end()) -
                  out.audio.begin(),
              start)
        << ms;
    // It can cut 100 ms of silence at either end, less a margin of 30.
    EXPECT_EQ(start, 1600 + 16 * std::max(ms, -70));
    EXPECT_EQ(out.audio.size(), clip.size() + 16 * std::max(std::abs(ms) - 70, 0));
  }
  // Noise from an earlier step is not speech.
  const Output noisy =
      run_steps("{type: colored_noise, snr_db: 0}, {type: shift, shift_ms: -60}", clip);
  EXPECT_EQ(noisy.audio.size(), clip.size());
}

TEST(Shift, KeepsAWordThatIs45DecibelsDown) {
  Samples clip = white_noise(16000);
  for (std::size_t i = 12000; i < clip.size(); ++i) clip[i] /= 178;
  EXPECT_EQ(run_steps("{type: shift, shift_ms: 200}", clip).audio.size(), 19200);
}

TEST(Pad, AddsSilenceAndMovesTheLabels) {
  const Output out = run_steps("{type: pad, before_s: 0.000125, after_s: 0.0000625}", Samples{0.5});
  EXPECT_EQ(out.audio, Samples({0, 0, 0.5, 0}));
  EXPECT_EQ(out.trace.map_time(1), 1.000125);
}

}  // namespace
}  // namespace badline::test
