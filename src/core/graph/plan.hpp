#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "badline/recipe.hpp"
#include "graph/bank_needs.hpp"
#include "graph/feature_settings.hpp"
#include "graph/setting.hpp"
#include "graph/when.hpp"

namespace badline::detail {

/// A step or a container of a checked recipe.
struct PlanStep {
  enum class Kind { step, chain, one_of, some_of, recipe };

  Kind kind = Kind::chain;
  const StepType* type = nullptr;  ///< Null for a container.
  std::string name;                ///< Empty unless the recipe gave one.
  std::string key;                 ///< What seeds its stream.
  ByEpoch probability;
  ByEpoch weight;
  std::vector<FieldTest> when;
  std::vector<BankNeed> if_banks;  ///< It is left out unless the graph has these.
  std::vector<Setting> settings;
  std::vector<PlanStep> children;
};

/// What a step's check is told of the recipe around it, and what it tells in return.
struct Surroundings {
  int sample_rate = 0;
  bool is_replay = false;
  std::set<std::string, std::less<>> earlier_types;
  std::vector<BankNeed> needed_banks;
};

struct Plan {
  Value definition;
  int sample_rate = 0;
  PlanStep root;
  /// For each kind of bank that steps may read, the names that they give; "" for none.
  std::map<std::string, std::set<std::string, std::less<>>, std::less<>> banks;
  std::vector<BankNeed> required_banks;
  std::vector<std::string> fields;  ///< Of a row, that its steps go by.
  std::vector<std::string> files;   ///< That its steps name.
  std::optional<FeatureSettings> features;
};

/// The `sample_rate` of a map, or else `fallback`.
int read_sample_rate(const Node& map, int fallback = 16000);

/// The top of a document that must be a recipe, with its keys checked.
Node recipe_root(const Document& document);

/// Reads a recipe from a map whose keys the caller has checked.
Recipe read_recipe(const Node& map, int sample_rate);

/// Reads the type and parameters of a step that is no container, from a recipe or a trace. The
/// banks that it needs are added to `around`.
PlanStep read_plain_step(const Node& node, Surroundings& around);

/// The trace's entry for scaling a clip down at the graph's end.
inline constexpr const char* headroom_entry = "headroom";

/// Null if no step has that name.
const StepType* find_step_type(std::string_view name);

}  // namespace badline::detail
