#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "badline/random.hpp"

namespace badline::detail {

/// A room response: the direct path at index 0, sparse early reflections, then decaying noise.
/// `drr_db` is the direct path's energy over that of all the rest.
std::vector<float> synthetic_room(double rt60_s, double drr_db, int sample_rate, Random& random);

/// The peak of the first arrival in a measured response, which a reflection may exceed.
std::size_t direct_path(std::span<const float> response, int sample_rate);

}  // namespace badline::detail
