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

/// Whether a recording is a response to a click: half of its energy comes within 0.5 s of the
/// direct path, and its last quarter is 20 dB under its peak. Under 50 ms, anything but silence is.
bool is_room_response(std::span<const float> recording, int sample_rate);

}  // namespace badline::detail
