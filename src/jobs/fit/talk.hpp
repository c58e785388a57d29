#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "badline/pauses.hpp"

namespace badline::detail::matching {

inline constexpr int blocks_per_second = 500;

/// The power of each 2 ms about its own mean, which leaves out an offset and rumble.
std::vector<float> block_powers(std::span<const float> samples, int sample_rate);

/// Where someone talks, with the pauses of under a second and 0.3 s on either side. Speech stands
/// 3 dB over the quietest sound near it, and within 30 dB of the loudest. Ranges start on tenths
/// of a second, so that mains hum keeps its phase when they are joined.
std::vector<SampleRange> find_talk(std::span<const float> samples, int sample_rate);

}  // namespace badline::detail::matching
