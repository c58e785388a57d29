#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "badline/recipe.hpp"
#include "graph/feature_settings.hpp"
#include "graph/setting.hpp"

namespace badline::detail {

/// A step or a container of a checked recipe.
struct PlanStep {
  enum class Kind { step, chain, one_of, some_of };

  Kind kind = Kind::chain;
  const StepType* type = nullptr;  ///< Null for a container.
  std::string name;                ///< Empty unless the recipe gave one.
  std::string key;                 ///< What seeds its stream.
  double probability = 1;
  double weight = 1;
  std::vector<Setting> settings;
  std::vector<PlanStep> children;
};

/// For each bank that is needed, the type of a step that needs it.
using BankNeeds = std::map<std::string, std::string, std::less<>>;

/// What a step's check is told of the recipe around it, and what it tells in return.
struct Surroundings {
  int sample_rate = 0;
  bool is_replay = false;
  std::set<std::string, std::less<>> earlier_types;
  std::vector<std::string> needed_banks;
};

struct Plan {
  Value definition;
  int sample_rate = 0;
  PlanStep root;
  BankNeeds banks;
  std::vector<std::string> files;  ///< That its steps name.
  std::optional<FeatureSettings> features;
};

/// The `sample_rate` of a map, or else `fallback`.
int read_sample_rate(const Node& map, int fallback = 16000);

/// Reads a recipe from a map whose keys the caller has checked.
Recipe read_recipe(const Node& written, int sample_rate);

/// Reads the type and parameters of a step that is no container, from a recipe or a trace.
PlanStep read_plain_step(const Node& node, Surroundings& around, BankNeeds& banks);

/// The trace's entry for scaling a clip down at the graph's end.
inline constexpr const char* headroom_entry = "headroom";

/// Null if no step has that name.
const StepType* find_step_type(std::string_view name);

}  // namespace badline::detail
