#include "read/row_times.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "audio/audio_file.hpp"
#include "audio/column_option.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/text.hpp"
#include "clips/times.hpp"

namespace badline::detail {
namespace {

struct TimeField {
  std::string_view name;
  const Value* value = nullptr;
  TimeUnit unit = TimeUnit::unstated;

  /// In its own unit. Anything but a time gives nothing.
  std::optional<double> number() const {
    if (!value || unit == TimeUnit::frames) return std::nullopt;
    // In "2,000" milliseconds, the comma may part thousands.
    if (unit > TimeUnit::seconds && value->is_string()) {
      const std::size_t comma = value->string().find(',');
      if (comma != std::string::npos && comma + 4 == value->string().size()) return std::nullopt;
    }
    std::optional<double> found = number_in_field(*value);
    // With one colon, it may be hours or minutes that come first.
    if (!found && value->is_string() && std::ranges::count(value->string(), ':') == 2) {
      found = parse_clock(value->string());
    }
    if (!found || *found < 0 || *found > max_time_s * (unit > TimeUnit::seconds ? 1000 : 1) ||
        (unit == TimeUnit::samples && *found != std::floor(*found))) {
      return std::nullopt;
    }
    return found;
  }
};

/// For each role, the field with the plainest unit.
std::array<TimeField, 4> time_fields(const Value& row, const TimeColumns& columns) {
  std::array<TimeField, 4> fields;
  for (const auto& [key, value] : row.map()) {
    const auto name = time_named(key);
    if (!name || is_blank_field(value)) continue;
    TimeField& best = fields[name->role];
    if (!best.value || name->unit < best.unit) best = {key, &value, name->unit};
  }
  const auto choose = [&](TimeName::Role role, const std::optional<TimeColumn>& column) {
    if (!column) return;
    const Value* value = column->name.empty() ? nullptr : find_field(row, column->name);
    fields[role] = {column->name, value && !is_blank_field(*value) ? value : nullptr, column->unit};
  };
  choose(TimeName::offset, columns.offset);
  choose(TimeName::end, columns.end);
  choose(TimeName::duration, columns.duration);
  if (columns.offset) fields[TimeName::start] = {};
  return fields;
}

}  // namespace

bool is_blank_field(const Value& value) {
  return value.is_null() || (value.is_string() && value.string().empty());
}

std::optional<double> number_in_field(const Value& value) {
  if (value.is_number()) return value.number();
  if (!value.is_string()) return std::nullopt;
  std::string digits(trim(value.string()));
  std::ranges::replace(digits, ',', '.');
  return parse_number(digits);
}

TimeColumn TimeColumn::parse(const std::string& given) {
  const std::size_t colon = given.rfind(':');
  if (const auto unit = colon == given.npos ? std::nullopt : time_unit_named(&given[colon + 1])) {
    return {given.substr(0, colon), *unit};
  }
  const auto name = time_named(given);
  return {given, name ? name->unit : TimeUnit::unstated};
}

RowTimes RowTimes::of(const Value& row, const TimeColumns& columns,
                      std::optional<int> sample_rate) {
  using enum TimeUnit;
  auto [offset, start, end, duration] = time_fields(row, columns);
  RowTimes times;
  const auto seconds_of = [&](const TimeField& field) {
    const auto number = field.number();
    if (!number) {
      fail(
          "'{}' is {:.80}, and must be a {}, 0 or more. For another unit, name it as in {}, "
          "with s, ms or samples",
          field.name, field.value->to_json(),
          field.unit == samples        ? "whole number of samples"
          : field.unit == milliseconds ? "plain number of milliseconds"
                                       : "number of seconds",
          column_option("offset", "NAME:ms"));
    }
    if (field.unit != samples) return field.unit == milliseconds ? *number / 1000 : *number;
    times.needs_rate |= !sample_rate;
    return *number / sample_rate.value_or(1);
  };
  const bool has_length = duration.value && duration.unit <= milliseconds;
  if (!offset.value && start.value) {
    // NeMo takes no notice of a start.
    const bool is_nemo = has_length && row.find(audio_field.standard());
    const bool has_unit = start.unit != unstated && start.unit != frames;
    const bool is_span = start.number() && (end.value ? end.number() : duration.number());
    if (!is_nemo && (is_span || (has_unit && end.value))) {
      offset = start;
      times.start = taken;
    } else if (start.number() != 0 || end.value) {
      times.start = ignored;
    }
  }
  if (offset.value) times.offset_s = seconds_of(offset);
  if (columns.offset && columns.offset->name == "0" && !offset.value) times.offset_s = 0;
  if (has_length || (duration.value && times.offset_s && !end.value)) {
    if (const double length_s = seconds_of(duration); length_s > 0) times.duration_s = length_s;
  }
  if (!times.offset_s || !end.value) return times;

  // Beside NeMo's offset and duration, an end may be left from an earlier cut.
  const bool end_decides = !times.duration_s || columns.end || offset.unit >= milliseconds;
  if (!end_decides && times.start != taken) return times;
  if (end.unit == unstated) end.unit = offset.unit;
  const double end_s = seconds_of(end);
  if (times.needs_rate) return times;
  const double length_s = end_s - *times.offset_s;
  if (length_s <= 0) fail("it ends at {} s, and must end after {} s", end_s, *times.offset_s);
  const bool is_too_short = end.unit == samples && length_s < 0.005;
  if (is_too_short || (!end_decides && std::abs(length_s - *times.duration_s) > max_overshoot_s)) {
    fail(
        "from '{0}' to '{1}' is {2:g} s, which cannot be its length. Say which fields cut the "
        "audio, and in what unit (s, ms or samples): {3} and {4}",
        offset.name, end.name, length_s,
        column_option("offset", fmt::format("{}:UNIT", offset.name)),
        column_option("end", end.name));
  }
  if (end_decides) times.duration_s = end.unit == samples ? length_s : to_microsecond(length_s);
  return times;
}

}  // namespace badline::detail
