#include "dsp/curve_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "dsp/fft.hpp"
#include "dsp/levels.hpp"

namespace badline::detail {

std::vector<float> sampled_filter(const Response& gain_db, std::size_t size, int sample_rate) {
  AlignedFloats spectrum(2 * size);
  AlignedFloats response(2 * size);
  std::ranges::fill(spectrum.span(), 0.0F);
  for (std::size_t bin = 0; bin <= size / 2; ++bin) {
    const double frequency_hz = static_cast<double>(bin) * sample_rate / static_cast<double>(size);
    const double gain = db_to_amplitude(gain_db(frequency_hz));
    spectrum.data()[2 * bin] = spectrum.data()[2 * ((size - bin) % size)] =
        static_cast<float>(gain / static_cast<double>(size));
  }
  Fft::of_size(size).inverse(spectrum.data(), response.data());
  const std::size_t centre = size / 2 - 1;
  std::vector<float> taps(2 * centre + 1);
  for (std::size_t i = 0; i <= centre; ++i) {
    taps[centre - i] = taps[centre + i] = response.data()[2 * i];
  }
  return taps;
}

std::vector<float> windowed_filter(const Response& gain_db, int ms, int sample_rate) {
  const std::size_t size = std::bit_ceil(static_cast<std::size_t>(sample_rate) * ms / 1000);
  std::vector<float> taps = sampled_filter(gain_db, size, sample_rate);
  const std::size_t centre = taps.size() / 2;
  for (std::size_t i = 1; i <= centre; ++i) {
    const double turns = static_cast<double>(i) / static_cast<double>(size);
    taps[centre - i] = taps[centre + i] *=
        static_cast<float>(0.5 + 0.5 * std::cos(2 * std::numbers::pi * turns));
  }
  return taps;
}

double read_curve(std::span<const CurvePoint> curve, double hz,
                  double (*between)(double, double, double)) {
  const auto above = std::ranges::upper_bound(curve, hz, {}, &CurvePoint::hz);
  if (above == curve.begin()) return curve.front().gain_db;
  if (above == curve.end()) return curve.back().gain_db;
  const CurvePoint& below = above[-1];
  return between(below.gain_db, above->gain_db,
                 std::log(hz / below.hz) / std::log(above->hz / below.hz));
}

}  // namespace badline::detail
