#include "dsp/octave_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/fft.hpp"
#include "dsp/levels.hpp"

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
  // Frequency sampling. The response is smooth, so its taps die out well inside the transform.
  const std::size_t size = std::bit_ceil(static_cast<std::size_t>(sample_rate) * 16 / 1000);
  AlignedFloats spectrum(2 * size);
  AlignedFloats response(2 * size);
  std::ranges::fill(spectrum.span(), 0.0F);
  for (std::size_t bin = 0; bin <= size / 2; ++bin) {
    const double frequency_hz = static_cast<double>(bin) * sample_rate / static_cast<double>(size);
    const double gain = db_to_amplitude(octave_gain_db(gains_db, frequency_hz));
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

}  // namespace badline::detail
