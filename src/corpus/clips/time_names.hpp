// How times are spelled: in the names of fields, and on a clock.
#pragma once

#include <optional>
#include <string_view>

namespace badline::detail {

enum class TimeUnit : char { unstated, seconds, milliseconds, samples, frames };

struct TimeName {
  enum Role : char { offset, start, end, duration };
  Role role;
  TimeUnit unit = TimeUnit::unstated;
  bool says_time = false;  ///< It has a unit or the word "time", so it counts no characters.
};

/// What a name such as `begin`, `End Time`, `startMs` or `duration (s)` stands for.
std::optional<TimeName> time_named(std::string_view key);
/// From "s", "ms", "samples" and the like.
std::optional<TimeUnit> time_unit_named(std::string_view name);

/// The seconds in "1:02:03.5", "1:02:03,5" or "02:03.5".
std::optional<double> parse_clock(std::string_view text);

}  // namespace badline::detail
