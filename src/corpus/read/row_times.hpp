// What a row's own offset, start, end and duration say about its audio.
#pragma once

#include <optional>
#include <string>

#include "badline/value.hpp"
#include "clips/time_names.hpp"

namespace badline::detail {

/// A field's number, which may be text with a decimal comma.
std::optional<double> number_in_field(const Value& value);
bool is_blank_field(const Value& value);

/// The column that ReadOptions::columns gives for a time.
struct TimeColumn {
  /// From "NAME" or "NAME:UNIT".
  static TimeColumn parse(const std::string& given);

  std::string name;  ///< Empty if there is to be none.
  TimeUnit unit = TimeUnit::unstated;
};

struct TimeColumns {
  std::optional<TimeColumn> offset;  ///< The name "0" starts every row at 0.
  std::optional<TimeColumn> end;
  std::optional<TimeColumn> duration;
};

struct RowTimes {
  enum Start : char {
    clear,
    taken,    ///< `offset_s` is from a start, which may only say where the file was cut from.
    ignored,  ///< There is a start that may cut the file, and `offset_s` is not from it.
  };
  std::optional<double> offset_s;
  std::optional<double> duration_s;
  Start start = clear;
  bool needs_rate = false;  ///< They count samples and no rate was given, so only `start` is known.

  /// Throws UsageError with the cause alone.
  static RowTimes of(const Value& row, const TimeColumns& columns, std::optional<int> sample_rate);
};

}  // namespace badline::detail
