#include "dsp/noise.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/cache.hpp"
#include "dsp/fft.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

/// Coloured noise is made in blocks, from a shaped random spectrum, and cross-faded at equal power.
struct NoiseShape {
  NoiseShape(int exponent, int sample_rate)
      : size(std::bit_ceil(static_cast<std::size_t>(sample_rate) / 8)),
        gains(2 * size),
        fade_in(size / 8) {
    constexpr double lowest_hz = 20;
    for (std::size_t bin = 0; bin < size; ++bin) {
      const double hz = static_cast<double>(std::min(bin, size - bin)) * sample_rate / size;
      const double gain = hz < lowest_hz ? 0 : std::pow(hz / lowest_hz, -0.5 * exponent);
      gains[2 * bin] = gains[2 * bin + 1] = static_cast<float>(gain);
    }
    for (std::size_t i = 0; i < fade_in.size(); ++i) {
      const double ramp = std::sin(std::numbers::pi / 2 * (i + 0.5) / fade_in.size());
      fade_in[i] = static_cast<float>(std::sin(std::numbers::pi / 2 * ramp * ramp));
    }
    fade_out.assign(fade_in.rbegin(), fade_in.rend());
  }

  std::size_t bytes() const { return 3 * size * sizeof(float); }

  std::size_t size;
  std::vector<float> gains;
  std::vector<float> fade_in;
  std::vector<float> fade_out;
};

void make_shaped_noise(std::span<float> samples, const NoiseShape& shape, GaussianSource& source) {
  const std::size_t overlap = shape.fade_in.size();
  const Fft& fft = Fft::of_size(shape.size);
  AlignedFloats spectrum(2 * shape.size);
  AlignedFloats pairs(2 * shape.size);
  std::vector<float> tail;
  while (!samples.empty()) {
    source.fill(spectrum.span());
    multiply(spectrum.span(), shape.gains.data());
    fft.inverse(spectrum.data(), pairs.data());
    // The real and imaginary parts are two independent blocks.
    deinterleave(pairs.span(), spectrum.data(), spectrum.data() + shape.size);
    for (const auto block : {spectrum.span().first(shape.size), spectrum.span().last(shape.size)}) {
      multiply(block.first(tail.size()), shape.fade_in.data());
      add_scaled(block, tail, 1);
      multiply(block.last(overlap), shape.fade_out.data());
      tail.assign(block.end() - overlap, block.end());
      const std::size_t count = std::min(shape.size - overlap, samples.size());
      std::copy_n(block.data(), count, samples.data());
      samples = samples.subspan(count);
    }
  }
}

}  // namespace

GaussianSource::GaussianSource(Random& random) {
  for (std::uint32_t& word : state_) word = static_cast<std::uint32_t>(random.bits());
}

void make_noise(std::span<float> samples, int exponent, int sample_rate, Random& random) {
  GaussianSource source(random);
  if (exponent == 0) return source.fill(samples);
  static auto& shapes = *new Cache<std::pair<int, int>, NoiseShape>(std::size_t{4} << 20);
  const auto make = [&] { return NoiseShape(exponent, sample_rate); };
  make_shaped_noise(samples, *shapes.get({exponent, sample_rate}, make), source);
}

}  // namespace badline::detail
