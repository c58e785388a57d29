#include <algorithm>
#include <cmath>

#include "badline/recipe.hpp"
#include "base/fail.hpp"
#include "graph/plan.hpp"
#include "graph/sweep_names.hpp"

namespace badline {
namespace {

constexpr std::size_t max_conditions = 1000;

/// A parameter that was written as {sweep: ...}.
struct SweptParameter {
  std::string name;
  Value* place;
  Value::List values;
};

Value::List stepped_values(const detail::Node& range) {
  range.allow_only({"from", "to", "step"});
  const auto number = [&](std::string_view key) {
    if (!range.at(key).value().is_number()) range.at(key).expected("a number");
    return range.at(key).value().number();
  };
  const double from = number("from");
  const double step = std::copysign(number("step"), number("to") - from);
  const double last = std::floor((number("to") - from) / step + 1e-9);
  if (!(last >= 0 && last < max_conditions)) {
    range.at("step").expected(
        fmt::format("large enough to give at most {} values", max_conditions));
  }
  Value::List values;
  for (int i = 0; i <= last; ++i) {
    // Rounded, so that 0.1 + 0.2 is named 0.3.
    const double value = std::round((from + i * step) * 1e9) / 1e9;
    const bool whole = value == std::floor(value) && std::abs(value) < 0x1p53;
    values.push_back(whole ? Value(static_cast<std::int64_t>(value)) : Value(value));
  }
  return values;
}

/// `value` is a copy of what `node` holds, in which the sweeps' places are noted.
void find_sweeps(const detail::Node& node, Value& value, std::vector<SweptParameter>& found) {
  if (value.is_list()) {
    const std::vector<detail::Node> items = node.items();
    for (std::size_t i = 0; i < items.size(); ++i) find_sweeps(items[i], value.list()[i], found);
  }
  if (!value.is_map()) return;
  for (auto& [key, member] : value.map()) {
    if (!member.is_map() || !member.find("sweep")) {
      find_sweeps(node.at(key), member, found);
      continue;
    }
    node.at(key).allow_only({"sweep"});
    const detail::Node sweep = node.at(key).at("sweep");
    if (std::ranges::count(found, key, &SweptParameter::name) > 0) {
      sweep.fail(fmt::format("the condition sweeps another '{}' already", key));
    }
    if (!sweep.value().is_map() && (!sweep.value().is_list() || sweep.value().list().empty())) {
      sweep.expected("a list of values, or {from, to, step}");
    }
    found.push_back(
        {key, &member, sweep.value().is_map() ? stepped_values(sweep) : sweep.value().list()});
  }
}

/// Adds one condition, or one for each combination of its sweeps' values.
void add_conditions(const detail::Node& node, int sample_rate, std::vector<Condition>& conditions) {
  node.allow_only({"name", "steps", "sample_rate"});
  const detail::Node name = node.at("name");
  if (!name.value().is_string() && !name.value().is_number()) name.expected("text");
  Value point = node.value();
  std::vector<SweptParameter> sweeps;
  find_sweeps(node, point, sweeps);
  std::size_t points = 1;
  for (const SweptParameter& sweep : sweeps)
    points = std::min(points * sweep.values.size(), max_conditions + 1);
  if (conditions.size() + points > max_conditions) {
    node.fail(fmt::format("a set has at most {} conditions", max_conditions));
  }
  for (std::size_t number = 0; number < points; ++number) {
    Value::Map values;
    std::size_t period = points;
    for (const SweptParameter& sweep : sweeps) {
      period /= sweep.values.size();
      *sweep.place = sweep.values[number / period % sweep.values.size()];
      values.emplace_back(sweep.name, *sweep.place);
    }
    const std::string own_name = detail::name_of_point(name.value().to_text(), values);
    if (std::ranges::count(conditions, own_name, &Condition::name) > 0) {
      name.fail(fmt::format("another condition has the same name, '{}'", own_name));
    }
    const detail::Node filled = node.holding(point);
    conditions.push_back(
        {own_name, detail::read_recipe(filled, detail::read_sample_rate(filled, sample_rate))});
    if (sweeps.empty()) continue;
    conditions.back().sweep =
        Value::Map{{"name", name.value().to_text()}, {"values", std::move(values)}};
  }
}

std::vector<Condition> clean_beside_recipe(const detail::Document& document, std::string name) {
  const detail::Node root = detail::recipe_root(document);
  const int sample_rate = detail::read_sample_rate(root);
  std::vector<Condition> conditions = {{"clean", Recipe(sample_rate, {})}};
  if (name == "clean") name = "recipe";
  const Value condition = Value::Map{{"name", name}, {"steps", root.at("steps").value()}};
  add_conditions(root.holding(condition), sample_rate, conditions);
  return conditions;
}

/// `name` is for a recipe in place of a set.
std::vector<Condition> conditions_from(const detail::Document& document, std::string name) {
  const detail::Node root(document);
  if (root.find("steps")) return clean_beside_recipe(document, std::move(name));
  root.allow_only({"sample_rate", "conditions"});
  const int sample_rate = detail::read_sample_rate(root);
  std::vector<Condition> conditions;
  for (const detail::Node& node : root.at("conditions").items())
    add_conditions(node, sample_rate, conditions);
  if (conditions.empty()) root.at("conditions").expected("a list of at least one condition");
  return conditions;
}

}  // namespace

std::vector<Condition> load_conditions(const std::string& name_or_path) {
  const auto document = detail::Document::load(name_or_path);
  return conditions_from(document, document.label());
}

std::vector<Condition> make_conditions(const Value& definition) {
  return conditions_from({"conditions", definition}, "recipe");
}

}  // namespace badline
