#include <algorithm>

#include "badline/recipe.hpp"
#include "graph/plan.hpp"

namespace badline {
namespace {

std::vector<Condition> conditions_from(const detail::Document& document) {
  const detail::Node root(document);
  if (root.find("steps")) root.fail("this is a recipe, and a condition set is needed here");
  root.allow_only({"sample_rate", "conditions"});
  const int sample_rate = detail::read_sample_rate(root);
  std::vector<Condition> conditions;
  for (const detail::Node& node : root.at("conditions").items()) {
    node.allow_only({"name", "steps"});
    const detail::Node name = node.at("name");
    if (!name.value().is_string() && !name.value().is_number()) name.expected("text");
    if (std::ranges::count(conditions, name.value().to_text(), &Condition::name) > 0) {
      name.fail("another condition has the same name");
    }
    conditions.push_back({name.value().to_text(), detail::read_recipe(node, sample_rate)});
  }
  if (conditions.empty()) root.at("conditions").expected("a list of at least one condition");
  return conditions;
}

}  // namespace

std::vector<Condition> load_conditions(const std::string& name_or_path) {
  return conditions_from(detail::Document::load(name_or_path));
}

std::vector<Condition> make_conditions(const Value& definition) {
  return conditions_from({"conditions", definition});
}

}  // namespace badline
