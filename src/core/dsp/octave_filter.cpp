#include "dsp/octave_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/curve_filter.hpp"

namespace badline::detail {
namespace {

constexpr unsigned lowest_octave_hz = 250;

double smooth_step(double x) { return x * x * (3 - 2 * x); }

double octave_gain_db(std::span<const double> gains_db, double frequency_hz) {
  const double position = std::log2(std::max(1.0, frequency_hz / lowest_octave_hz));
  const auto band = static_cast<std::size_t>(position);
  if (band + 1 >= gains_db.size()) return gains_db.back();
  return std::lerp(gains_db[band], gains_db[band + 1],
                   smooth_step(position - static_cast<double>(band)));
}

}  // namespace

std::size_t octave_bands(int sample_rate) {
  return std::bit_width(static_cast<unsigned>(sample_rate) / 2 / lowest_octave_hz);
}

std::vector<float> octave_filter(std::span<const double> gains_db, int sample_rate) {
  const std::size_t size = std::bit_ceil(static_cast<std::size_t>(sample_rate) * 16 / 1000);
  return sampled_filter([&](double hz) { return octave_gain_db(gains_db, hz); }, size, sample_rate);
}

}  // namespace badline::detail
