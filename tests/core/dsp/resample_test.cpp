#include <samplerate.h>

#include <algorithm>
#include <cmath>

#include "badline/samples.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

struct RatePair {
  int from;
  int to;
};

void PrintTo(RatePair rates, std::ostream* out) { *out << rates.from << "to" << rates.to; }

class Resampling : public testing::TestWithParam<RatePair> {};

// 22254 Hz has too many phases for the polyphase kernel, and goes through libsamplerate.
INSTANTIATE_TEST_SUITE_P(Rates, Resampling,
                         testing::Values(RatePair{48000, 16000}, RatePair{44100, 16000},
                                         RatePair{22050, 16000}, RatePair{32000, 16000},
                                         RatePair{8000, 16000}, RatePair{16000, 8000},
                                         RatePair{16000, 44100}, RatePair{192000, 8000},
                                         RatePair{22254, 16000}));

TEST_P(Resampling, IsFlatAndCleanInThePassband) {
  const auto [from, to] = GetParam();
  for (const double share : {0.01, 0.2, 0.45, 0.7, 0.85, 0.88, 0.9}) {
    const double hz = share * std::min(from, to) / 2;
    const ToneFit fit = fit_tone(resample(tone(hz, from, 0.25), from, to), hz, to);
    EXPECT_NEAR(fit.level_db, 0, 0.1) << hz;
    EXPECT_LT(fit.rest_db, -80) << hz;
  }
}

TEST_P(Resampling, KeepsAliasesAndImages80dBDown) {
  const auto [from, to] = GetParam();
  // The first side lobes are the highest, so the steps start small.
  for (double step = 5; step < (from > to ? from - to : from / 4) / 2.0; step *= 1.15) {
    const double hz = from > to ? to / 2.0 + step : from / 2.0 - step;
    const Samples out = resample(tone(hz, from, 0.2), from, to);
    const double level = from > to ? power_db(middle(out)) + 9.03 : fit_tone(out, hz, to).rest_db;
    EXPECT_LT(level, -80) << hz;
  }
}

TEST_P(Resampling, GivesExactLengths) {
  const auto [from, to] = GetParam();
  for (const std::size_t size : {0, 1, 2, 3, 17, 441, 4097, 20001}) {
    EXPECT_EQ(resample(Samples(size), from, to).size(), std::lround(1.0 * size * to / from));
  }
}

TEST_P(Resampling, AddsNoDelayOnAnyInstructionSet) {
  const RatePair rates = GetParam();
  on_every_target([&](bool) {
    const Samples out = resample(tone(1000, rates.from, 0.5), rates.from, rates.to);
    EXPECT_GT(snr_db(middle(tone(1000, rates.to, 0.5)), middle(out)), 70);
  });
}

TEST(Resample, AgreesWithLibsamplerateOnSpeechToItsEnds) {
  const Samples wide = resample(resample(speech(), 16000, 12000), 12000, 44100);
  Samples reference(speech().size() - 1);
  SRC_DATA job{.data_in = wide.data(),
               .data_out = reference.data(),
               .input_frames = std::ssize(wide),
               .output_frames = std::ssize(reference),
               .src_ratio = 16000.0 / 44100};
  ASSERT_EQ(src_simple(&job, SRC_SINC_MEDIUM_QUALITY, 1), 0);
  Samples ours = resample(wide, 44100, 16000);
  ours.resize(reference.size());
  EXPECT_GT(snr_db(reference, ours), 70);
}

TEST(Resample, LeavesAnEqualRateAlone) { EXPECT_EQ(resample(speech(), 16000, 16000), speech()); }

TEST(Resample, RefusesAbsurdRates) {
  EXPECT_ERROR(resample(speech(), 16, 16000), "the sample rate is 16 Hz");
  EXPECT_ERROR(resample(speech(), 16000, 2'000'000'000), "must be from 1000 to 768000");
}

}  // namespace badline::test
