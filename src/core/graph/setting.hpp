#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "badline/step.hpp"
#include "graph/document.hpp"

namespace badline::detail {

/// A chance or a weight, for each epoch at which it changes. The first is 0.
struct ByEpoch {
  std::map<std::uint64_t, double> from = {{0, 1.0}};

  double at(std::uint64_t epoch) const { return std::prev(from.upper_bound(epoch))->second; }
};

/// What a recipe says of one parameter.
struct Setting {
  enum class Form { choice, range, normal, by_epoch, group };

  const Parameter* parameter = nullptr;
  Form form = Form::choice;
  /// The choices, one of them for a constant; the two ends of a range or a normal draw; or all of
  /// those of every epoch.
  Value::List values;
  std::vector<double> weights;  ///< Of the choices, if they differ.
  double mean = 0;
  double sd = 0;
  /// The shared draws that it follows, each with its correlation.
  std::map<std::string, double> together;
  ByEpoch probability;  ///< Of a group.
  /// A group's members, a curve's points, or the settings of a `by_epoch` in order.
  std::vector<Setting> members;
  std::string name;               ///< Its key among the drawn values.
  std::uint64_t first_epoch = 0;  ///< Inside a `by_epoch`.
};

/// Checks a constant against its declaration, and gives it the declared type.
Value read_constant(const Node& node, const Parameter& parameter);

/// A map's `p` or `weight`, or 1.
ByEpoch read_by_epoch(const Node& map, std::string_view key);

/// Reads the parameters from a map, filling in defaults. Other keys are the caller's to check.
std::vector<Setting> read_settings(const Node& map, std::span<const Parameter> parameters);

std::vector<std::string> parameter_names(std::span<const Parameter> parameters);

/// The multiples of 1 / `per_unit` from `first` to `last`, which a range or a normal draw keeps to.
struct GridSpan {
  double per_unit;  ///< 0 if there is no grid.
  double first;
  double last;
};
GridSpan grid_of(const Setting& setting);

/// What all the steps of a recipe share while they draw for one clip.
struct DrawScope {
  std::uint64_t seed = 0;
  std::uint64_t epoch = 0;
};

/// Adds a value for each setting to the map `values`. Each has a stream of its own, so changing
/// one setting changes no other's draw.
void draw_settings(std::span<const Setting> settings, std::uint64_t seed, Value& values,
                   const DrawScope& scope = {});

}  // namespace badline::detail
