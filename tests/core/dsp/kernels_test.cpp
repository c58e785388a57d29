#include <cmath>
#include <limits>

#include "dsp/convolve.hpp"
#include "dsp/noise.hpp"
#include "dsp/polyphase.hpp"
#include "dsp/vector_math.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(VectorMath, MatchesPlainLoopsAtEveryLength) {
  on_every_target([](bool) {
    for (const std::size_t size : {1, 7, 8, 63, 64, 65, 1000, 40000}) {
      Samples samples = white_noise(size);
      EXPECT_NEAR(10 * std::log10(detail::sum_of_squares(samples) / size), power_db(samples), 1e-5);
      for (const std::size_t place : {std::size_t{0}, size - 1}) {
        Samples marked = samples;
        marked[place] = -3;
        EXPECT_EQ(detail::peak(marked), 3);
        marked[place] = -std::numeric_limits<float>::quiet_NaN();
        EXPECT_TRUE(std::isnan(detail::peak(marked)));
      }
      Samples sum = samples;
      detail::add_scaled(sum, samples, 3);
      detail::scale(samples, 4);
      EXPECT_GT(snr_db(samples, sum), 130);
    }
  });
}

TEST(VectorMath, RoundsAndSaturatesToSixteenBits) {
  on_every_target([](bool) {
    const Samples cases = {1, -1, 9, -9, 0.6F / 32768, -0.4F / 32768};
    const std::vector<std::int16_t> expected = {32767, -32768, 32767, -32768, 1, 0};
    Samples samples;
    for (std::size_t i = 0; i < 41; ++i) samples.push_back(cases[i % cases.size()]);
    std::vector<std::int16_t> shorts(samples.size());
    detail::to_int16(samples, shorts.data());
    for (std::size_t i = 0; i < shorts.size(); ++i)
      EXPECT_EQ(shorts[i], expected[i % cases.size()]);
  });
}

TEST(Convolve, MatchesTheDirectSum) {
  struct Case {
    std::size_t samples, taps, centre;
  };
  for (const Case c : {Case{1, 1, 0}, Case{5, 300, 150}, Case{3000, 31, 15}, Case{5000, 2500, 0},
                       Case{2049, 4000, 1500}}) {
    const Samples input = white_noise(c.samples, 1);
    const Samples response = white_noise(c.taps, 2);
    Samples expected(c.samples);
    const float* const taps = response.data();
    const float* const samples = input.data();
    for (std::size_t i = 0; i < c.samples; ++i) {
      double sum = 0;
      for (std::size_t k = 0; k < c.taps && k <= i + c.centre; ++k) {
        if (i + c.centre - k < c.samples) sum += double{taps[k]} * samples[i + c.centre - k];
      }
      expected[i] = static_cast<float>(sum);
    }
    on_every_target([&](bool) {
      Samples output = input;
      output = detail::convolved(output, response, c.centre);
      EXPECT_GT(snr_db(expected, output), 100) << c.samples << " by " << c.taps;
    });
  }
}

TEST(GaussianSource, IsNormalAndUncorrelated) {
  on_every_target([](bool) {
    Random random(5);
    Samples samples(200'003);
    detail::GaussianSource(random).fill(samples);
    const auto mean_of = [&](const auto& term) {
      double sum = 0;
      for (std::size_t i = 32; i < samples.size(); ++i) sum += term(&samples[i]);
      return sum / (samples.size() - 32);
    };
    EXPECT_NEAR(mean_of([](const float* x) { return *x; }), 0, 0.01);
    EXPECT_NEAR(mean_of([](const float* x) { return *x * *x; }), 1, 0.015);
    EXPECT_NEAR(mean_of([](const float* x) { return std::abs(*x) > 2; }), 0.0455, 0.002);
    for (const int back : {1, 16, 32}) {
      EXPECT_NEAR(mean_of([&](const float* x) { return *x * x[-back]; }), 0, 0.01);
    }
  });
}

// These kernels use no other library's arithmetic, so one hash holds on every machine that has
// fused multiply-add, whatever its vector width.
TEST(Kernels, GiveTheirPinnedBits) {
  on_every_target([](bool fused) {
    if (!fused) return;
    const Samples input = white_noise(5000);
    Samples filtered(5555);
    const auto triangle = [](double time) { return std::max(0.0, 1 - std::abs(time) / 20); };
    detail::Polyphase(10, 9, 20, triangle).apply(detail::zero_padded(input), filtered);
    Random random(1);
    Samples noise(filtered.size());
    detail::GaussianSource(random).fill(noise);
    detail::add_scaled(filtered, noise,
                       static_cast<float>(detail::sum_of_squares(filtered) * 1e-3));
    const std::string_view bytes(reinterpret_cast<const char*>(filtered.data()),
                                 4 * filtered.size());
    EXPECT_EQ(derive_seed(0, bytes), 13466092452808602679U);
  });
}

}  // namespace badline::test
