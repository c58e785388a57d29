#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/typed.hpp"
#include "badline/value.hpp"

namespace badline {

namespace detail {
struct Plan;
class Node;
}  // namespace detail

/// Steps with their ranges and probabilities. A recipe is checked in full when it is made, and a
/// fault throws UsageError with the line, the field and what is allowed.
class Recipe {
 public:
  /// From a preset's name or a YAML file's path.
  static Recipe load(const std::string& name_or_path);
  static Recipe from_yaml(std::string_view yaml);
  explicit Recipe(const Value& definition);
  /// From the structs of badline/steps.hpp. `features` is a `steps::Features`.
  Recipe(int sample_rate, const std::vector<Step>& steps, const auto&... features)
      : Recipe(detail::without_nulls({{"sample_rate", sample_rate},
                                      {"steps", detail::value_of(steps)},
                                      {"features", features.to_value()}...})) {}
  explicit Recipe(std::shared_ptr<const detail::Plan> plan) : plan_(std::move(plan)) {}

  int sample_rate() const;
  /// The recipe as data, from which an equal one can be made. The recipes that it includes
  /// are written out.
  const Value& definition() const;
  std::string to_yaml() const;
  /// Whether a step may draw from the bank "noise", "speech" or "rirs".
  bool needs_bank(std::string_view bank) const;
  /// The same for the one of that kind with this name. An empty name is a bank that has none.
  bool needs_bank(std::string_view bank, std::string_view name) const;
  /// The fields of a clip that its steps go by.
  const std::vector<std::string>& fields() const;
  const detail::Plan& plan() const { return *plan_; }

 private:
  std::shared_ptr<const detail::Plan> plan_;
};

struct Condition {
  std::string name;
  Recipe recipe;
  /// Null, or for one point of a sweep {"name": the sweep's, "values": {parameter: value, ...}}.
  Value sweep;
};

/// Reads a condition set: named recipes that the harness runs side by side. A recipe gives
/// two: `clean`, and itself.
std::vector<Condition> load_conditions(const std::string& name_or_path);
std::vector<Condition> make_conditions(const Value& definition);

/// A recipe or condition set that is built in.
struct Preset {
  std::string_view name;
  std::string_view yaml;

  /// The comment on its first line.
  std::string_view summary() const;
};

std::span<const Preset> presets();
/// Throws UsageError, with the nearest name, when there is none.
const Preset& preset(std::string_view name);

}  // namespace badline
