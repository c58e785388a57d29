#include "badline/recipe.hpp"

#include "graph/plan.hpp"

namespace badline {
namespace {

Recipe recipe_from(const detail::Document& document) {
  const detail::Node root = detail::recipe_root(document);
  return detail::read_recipe(root, detail::read_sample_rate(root));
}

}  // namespace

Recipe Recipe::load(const std::string& name_or_path) {
  return recipe_from(detail::Document::load(name_or_path));
}

Recipe Recipe::from_yaml(std::string_view yaml) {
  return recipe_from(detail::Document::from_yaml(yaml, "recipe"));
}

Recipe::Recipe(const Value& definition) : Recipe(recipe_from({"recipe", definition})) {}

Value detail::value_of(const std::vector<Step>& steps) {
  Value::List list;
  for (const Step& step : steps) list.push_back(step.definition);
  return list;
}

Value detail::without_nulls(Value::Map entries) {
  std::erase_if(entries, [](const auto& entry) { return entry.second.is_null(); });
  return entries;
}

int Recipe::sample_rate() const { return plan_->sample_rate; }

const Value& Recipe::definition() const { return plan_->definition; }

bool Recipe::needs_bank(std::string_view bank) const { return plan_->banks.contains(bank); }

bool Recipe::needs_bank(std::string_view bank, std::string_view name) const {
  const auto names = plan_->banks.find(bank);
  return names != plan_->banks.end() &&
         (names->second.contains("") || names->second.contains(name));
}

const std::vector<std::string>& Recipe::fields() const { return plan_->fields; }

}  // namespace badline
