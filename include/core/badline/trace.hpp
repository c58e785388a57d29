#pragma once

#include <string>
#include <string_view>

#include "badline/value.hpp"

namespace badline {

/// What happened to one clip. Each step that ran has a map with its `type`, its drawn values and
/// what it measured.
struct Trace {
  Value::List steps;

  static Trace from_json(std::string_view json) { return {Value::from_json(json).list()}; }
  std::string to_json() const { return Value(steps).to_json(); }

  /// The first step of this type, or null if none ran.
  const Value* find(std::string_view type) const;
  /// Where a moment of the input lies in the output, in seconds.
  double map_time(double input_s) const;

  bool operator==(const Trace&) const = default;
};

}  // namespace badline
