#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "badline/random.hpp"
#include "dsp/sound.hpp"

namespace badline::detail {

/// Normal deviates in bulk: 16 xoshiro128+ generators side by side, and the Box-Muller transform.
class GaussianSource {
 public:
  static constexpr std::size_t streams = 16;

  explicit GaussianSource(Random& random);
  void fill(std::span<float> samples);

 private:
  std::array<std::uint32_t, 4 * streams> state_;
};

/// Gaussian noise at no set level, whose power falls as 1 / f^exponent. Unless it is white it has
/// nothing below 20 Hz, where most of its power would otherwise lie unheard.
std::unique_ptr<Sound> make_noise(int exponent, int sample_rate, Random random);

}  // namespace badline::detail
