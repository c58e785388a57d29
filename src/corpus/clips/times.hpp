// The times of a clip's labels: how they are spelled, and how they follow its audio.
#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include "badline/trace.hpp"

namespace badline::detail {

/// No time in a manifest may be later: 31 years.
inline constexpr double max_time_s = 1e9;

/// Rounds away what subtracting times leaves, as in 1.740000000000009.
inline double to_microsecond(double seconds) { return std::round(seconds * 1e6) / 1e6; }

struct TimeSpan {
  double start;
  double end;
};

/// Whether an item has its start or end under such a key.
bool names_a_time(std::string_view key);
/// The times of a word, a turn or the like, if it has a start, and an end or a duration.
std::optional<TimeSpan> span_of(const Value& item);

using TimeMap = std::function<double(double)>;

/// Where the moments of a clip lie once it is degraded. What lay within it stays within it.
TimeMap times_after(const Trace& trace, double output_s, double input_s = HUGE_VAL);

/// Moves the items of every list in `labels`, at any depth: words, turns, or words inside turns.
/// `name` is that of the field, in a clip that lasts about `length_s`. Throws UsageError at starts
/// and ends that may or may not be times.
void move_times(Value& labels, const TimeMap& moved, std::string_view name = "words",
                double length_s = HUGE_VAL);

}  // namespace badline::detail
