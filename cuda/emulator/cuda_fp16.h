#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace badline::emulator {

/// A 16-bit float, laid out and rounded as IEEE 754 says.
template <int FractionBits>
class ShortFloat {
 public:
  ShortFloat() = default;

  explicit ShortFloat(float value) {
    const float size = std::abs(value);
    int magnitude = std::isnan(size) ? infinity | 1 << (FractionBits - 1) : infinity;
    if (std::isfinite(size)) {
      const int exponent = std::max(std::ilogb(size), lowest_exponent);
      const auto steps = static_cast<int>(std::rint(std::ldexp(size, FractionBits - exponent)));
      magnitude = std::min(((exponent - lowest_exponent) << FractionBits) + steps, infinity);
    }
    bits_ = static_cast<std::uint16_t>(magnitude | (std::signbit(value) ? 0x8000 : 0));
  }

  explicit operator float() const {
    const int magnitude = bits_ & 0x7FFF;
    const int doublings = std::max(0, (magnitude >> FractionBits) - 1);
    float size = std::ldexp(static_cast<float>(magnitude - (doublings << FractionBits)),
                            lowest_exponent + doublings - FractionBits);
    if (magnitude >= infinity) size = magnitude == infinity ? INFINITY : NAN;
    return (bits_ & 0x8000) != 0 ? -size : size;
  }

 private:
  static constexpr int infinity = 0x7FFF >> FractionBits << FractionBits;
  static constexpr int lowest_exponent = 2 - (1 << (14 - FractionBits));

  std::uint16_t bits_;
};

}  // namespace badline::emulator

using __half = badline::emulator::ShortFloat<10>;
