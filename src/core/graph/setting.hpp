#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "badline/step.hpp"
#include "graph/document.hpp"

namespace badline::detail {

/// What a recipe says of one parameter.
struct Setting {
  enum class Form { choice, range, group };

  const Parameter* parameter = nullptr;
  Form form = Form::choice;
  /// The choices, one of them for a constant; or a range's two ends.
  Value::List values;
  double probability = 1;  ///< Of a group.
  std::vector<Setting> members;
};

/// Checks a constant against its declaration, and gives it the declared type.
Value read_constant(const Node& node, const Parameter& parameter);

/// A map's `p`, or 1.
double read_probability(const Node& map);

/// Reads the parameters from a map, filling in defaults. Other keys are the caller's to check.
std::vector<Setting> read_settings(const Node& map, std::span<const Parameter> parameters);

std::vector<std::string> parameter_names(std::span<const Parameter> parameters);

/// Adds a value for each setting to the map `values`. Each has a stream of its own, so changing
/// one setting changes no other's draw.
void draw_settings(std::span<const Setting> settings, std::uint64_t seed, Value& values);

}  // namespace badline::detail
