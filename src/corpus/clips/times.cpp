#include "clips/times.hpp"

#include <algorithm>

namespace badline::detail {
namespace {

struct TimeNames {
  std::string_view start;
  std::string_view end;
  std::string_view duration;
};

constexpr TimeNames time_names[] = {{"start", "end", "duration"},
                                    {"start_time", "end_time", "duration"},
                                    {"start_s", "end_s", "duration_s"}};

std::optional<double> number_at(const Value& item, std::string_view name) {
  const Value* value = item.is_map() ? item.find(name) : nullptr;
  return value && value->is_number() ? std::optional(value->number()) : std::nullopt;
}

void move_item(Value& item, const TimeMap& moved) {
  for (const TimeNames& names : time_names) {
    if (const auto end = number_at(item, names.end)) item[names.end] = moved(*end);
    const auto start = number_at(item, names.start);
    if (!start) continue;
    item[names.start] = moved(*start);
    if (const auto duration = number_at(item, names.duration)) {
      item[names.duration] = to_microsecond(moved(*start + *duration) - moved(*start));
    }
  }
}

}  // namespace

bool names_a_time(std::string_view key) {
  return std::ranges::any_of(time_names,
                             [&](auto& names) { return key == names.start || key == names.end; });
}

std::optional<TimeSpan> span_of(const Value& item) {
  for (const TimeNames& names : time_names) {
    const auto start = number_at(item, names.start);
    if (!start) continue;
    if (const auto end = number_at(item, names.end)) return {{*start, *end}};
    if (const auto duration = number_at(item, names.duration))
      return {{*start, *start + *duration}};
  }
  return std::nullopt;
}

TimeMap times_after(const Trace& trace, double output_s, double input_s) {
  return [&trace, output_s, input_s](double time_s) {
    double moved_s = to_microsecond(trace.map_time(time_s));
    if (time_s >= -1e-6) moved_s = std::max(0.0, moved_s);
    return time_s <= input_s + 1e-6 ? std::min(moved_s, output_s) : moved_s;
  };
}

void move_times(Value& labels, const TimeMap& moved) {
  if (labels.is_list()) {
    for (Value& item : labels.list()) {
      move_item(item, moved);
      move_times(item, moved);
    }
  } else if (labels.is_map()) {
    for (auto& entry : labels.map()) move_times(entry.second, moved);
  }
}

}  // namespace badline::detail
