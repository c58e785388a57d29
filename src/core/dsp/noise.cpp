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

class WhiteNoise : public Sound {
 public:
  explicit WhiteNoise(Random& random) : source_(random) {}

  std::span<const float> next() override {
    source_.fill(piece_.span());
    return piece_.span();
  }

 private:
  GaussianSource source_;
  AlignedFloats piece_{1024};
};

class ShapedNoise : public Sound {
 public:
  ShapedNoise(std::shared_ptr<const NoiseShape> shape, Random& random)
      : shape_(std::move(shape)), source_(random) {
    tail_.reserve(shape_->fade_in.size());
  }

  std::span<const float> next() override {
    // The real and imaginary parts of one transform are two independent blocks.
    is_real_part_ = !is_real_part_;
    if (is_real_part_) {
      source_.fill(blocks_.span());
      multiply(blocks_.span(), shape_->gains.data());
      fft_.inverse(blocks_.data(), pairs_.data());
      deinterleave(pairs_.span(), blocks_.data(), blocks_.data() + shape_->size);
    }
    const auto block = blocks_.span().subspan(is_real_part_ ? 0 : shape_->size, shape_->size);
    const std::size_t overlap = shape_->fade_in.size();
    multiply(block.first(tail_.size()), shape_->fade_in.data());
    add_scaled(block, tail_, 1);
    multiply(block.last(overlap), shape_->fade_out.data());
    tail_.assign(block.end() - overlap, block.end());
    return block.first(block.size() - overlap);
  }

 private:
  std::shared_ptr<const NoiseShape> shape_;
  GaussianSource source_;
  const Fft& fft_ = Fft::of_size(shape_->size);
  AlignedFloats blocks_{2 * shape_->size};
  AlignedFloats pairs_{2 * shape_->size};
  std::vector<float> tail_;
  bool is_real_part_ = false;
};

}  // namespace

GaussianSource::GaussianSource(Random& random) {
  for (std::uint32_t& word : state_) word = static_cast<std::uint32_t>(random.bits());
}

std::unique_ptr<Sound> make_noise(int exponent, int sample_rate, Random random) {
  if (exponent == 0) return std::make_unique<WhiteNoise>(random);
  static auto& shapes = *new Cache<std::pair<int, int>, NoiseShape>(std::size_t{4} << 20);
  const auto make = [&] { return NoiseShape(exponent, sample_rate); };
  return std::make_unique<ShapedNoise>(shapes.get({exponent, sample_rate}, make), random);
}

}  // namespace badline::detail
