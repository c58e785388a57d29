#pragma once

#include <cmath>
#include <vector>

#include "badline/manifest.hpp"
#include "badline/turns.hpp"

namespace badline::detail {

/// No time in a manifest may be later: 31 years.
inline constexpr double max_time_s = 1e9;

/// Rounds away what subtracting times leaves, as in 1.740000000000009.
inline double to_microsecond(double seconds) { return std::round(seconds * 1e6) / 1e6; }

/// A row's `turns`, or none. Throws UsageError, naming the clip, if they are malformed.
std::vector<Turn> turns_in(const Value& fields, const Clip& clip);

/// Sets a row's `turns` and their `text`, and its `speaker` if they have only one.
void set_turns(Value& fields, std::span<const Turn> turns);

}  // namespace badline::detail
