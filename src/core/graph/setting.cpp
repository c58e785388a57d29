#include "graph/setting.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "graph/declarations.hpp"

namespace badline {
namespace detail {
namespace {

using Kind = Parameter::Kind;

bool is_numeric(const Parameter& parameter) {
  return parameter.kind == Kind::number || parameter.kind == Kind::integer;
}

struct GridSpan {
  double per_unit;  ///< 0 if the range is continuous.
  double first;
  double last;
};

GridSpan grid_of(const Setting& range) {
  const Parameter& parameter = *range.parameter;
  const double per_unit = parameter.kind == Kind::integer ? 1 : parameter.steps_per_unit;
  constexpr double slack = 1e-6;  // 1.1 * 100 is not quite 110.
  return {per_unit, std::ceil(range.values[0].number() * per_unit - slack),
          std::floor(range.values[1].number() * per_unit + slack)};
}

Setting read_range(const Node& node, const Parameter& parameter) {
  if (!is_numeric(parameter) || !parameter.allowed.empty()) {
    node.fail(fmt::format("takes no range; give {}, or {{choice: [...]}} of those",
                          parameter.describe_allowed()));
  }
  Setting range{
      &parameter,
      Setting::Form::range,
      {read_constant(node.at("min"), parameter), read_constant(node.at("max"), parameter)}};
  const double min = range.values[0].number();
  const double max = range.values[1].number();
  if (min > max) node.fail(fmt::format("min ({}) is above max ({})", min, max));
  if (const GridSpan grid = grid_of(range); grid.first > grid.last) {
    node.fail(
        fmt::format("ranges draw multiples of {}, and this one holds none", 1 / grid.per_unit));
  }
  return range;
}

Setting read_group(const Node& node, const Parameter& parameter) {
  if (!node.value().is_map()) node.expected(parameter.describe_allowed());
  std::vector<std::string> keys = parameter_names(parameter.members);
  if (parameter.drawn) keys.emplace_back("p");
  node.allow_only(keys);
  return {.parameter = &parameter,
          .form = Setting::Form::group,
          .probability = read_probability(node),
          .members = read_settings(node, parameter.members)};
}

Setting read_setting(const Node& node, const Parameter& parameter) {
  if (parameter.kind == Kind::group) return read_group(node, parameter);
  if (parameter.drawn && node.value().is_list()) {
    std::vector<std::string> items;
    for (const Value& item : node.value().list()) items.push_back(item.to_text());
    if (items.empty()) items = {"A", "B"};
    node.fail(fmt::format(
        "a bare list is ambiguous; write {{min: {}, max: {}}} for a range, or {{choice: [{}]}} for "
        "one of these values",
        items.front(), items.back(), join(items)));
  }
  if (!parameter.drawn || !node.value().is_map())
    return {.parameter = &parameter, .values = {read_constant(node, parameter)}};
  node.allow_only({"min", "max", "choice"});
  const auto choices = node.find("choice");
  if (!choices) return read_range(node, parameter);
  if (node.value().map().size() > 1) node.fail("give either choice, or min and max");
  Setting choice{&parameter};
  for (const Node& item : choices->items()) choice.values.push_back(read_constant(item, parameter));
  if (choice.values.empty()) choices->expected("a list of at least one value");
  return choice;
}

Value draw_from_range(const Setting& range, Random random) {
  const GridSpan grid = grid_of(range);
  if (grid.per_unit == 0) return random.uniform(range.values[0].number(), range.values[1].number());
  const auto count = static_cast<std::uint64_t>(grid.last - grid.first) + 1;
  const double value = (grid.first + static_cast<double>(random.below(count))) / grid.per_unit;
  return range.parameter->kind == Kind::integer ? Value(std::llround(value)) : Value(value);
}

}  // namespace

Value read_constant(const Node& node, const Parameter& parameter) {
  Value value = node.value();
  if (is_numeric(parameter) && value.is_string()) {
    if (const auto number = parse_number(value.string())) {
      value = *number;
    } else if (value.string().find(',') != std::string::npos) {
      node.expected("a number with no comma; write decimals with a point");
    }
  }
  if (!parameter.allowed.empty()) {
    for (const Value& allowed : parameter.allowed) {
      if (value == allowed ||
          (value.is_string() && Value(ascii_lower(value.string())) == allowed)) {
        return allowed;
      }
    }
  } else if (is_numeric(parameter) && value.is_number()) {
    const double number = value.number();
    if (std::isfinite(number) && number >= parameter.min && number <= parameter.max) {
      if (parameter.kind == Kind::number) return number;
      if (number == std::floor(number) && std::abs(number) < 0x1p53) return std::llround(number);
    }
  } else if ((parameter.kind == Kind::flag && value.is_flag()) ||
             (parameter.kind == Kind::text && value.is_string())) {
    return value;
  }
  node.expected(parameter.describe_allowed());
}

double read_probability(const Node& map) {
  const auto node = map.find("p");
  return node ? read_constant(*node, common_key("p")).number() : 1;
}

std::vector<Setting> read_settings(const Node& map, std::span<const Parameter> parameters) {
  std::vector<Setting> settings;
  for (const Parameter& parameter : parameters) {
    if (const auto node = map.find(parameter.name)) {
      settings.push_back(read_setting(*node, parameter));
    } else if (!parameter.default_value.is_null()) {
      const Document declared{"the default of " + parameter.name, parameter.default_value};
      settings.push_back(read_setting(Node(declared), parameter));
    } else if (!parameter.optional) {
      map.fail(
          fmt::format("'{}' is missing; give {}", parameter.name, parameter.describe_allowed()));
    }
  }
  return settings;
}

std::vector<std::string> parameter_names(std::span<const Parameter> parameters) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  return names;
}

void draw_settings(std::span<const Setting> settings, std::uint64_t seed, Value& values) {
  for (const Setting& setting : settings) {
    const std::string& name = setting.parameter->name;
    if (setting.form == Setting::Form::choice && setting.values.size() == 1) {
      values[name] = setting.values[0];
      continue;
    }
    const std::uint64_t own_seed = derive_seed(seed, name);
    Random random(own_seed);
    if (setting.form == Setting::Form::choice) {
      values[name] = setting.values[random.below(setting.values.size())];
    } else if (setting.form == Setting::Form::range) {
      values[name] = draw_from_range(setting, random);
    } else if (random.chance(setting.probability)) {
      draw_settings(setting.members, own_seed, values[name] = Value::Map());
    }
  }
}

}  // namespace detail

std::string Parameter::describe_allowed() const {
  if (!allowed.empty()) {
    std::vector<std::string> words;
    for (const Value& value : allowed) words.push_back(value.to_text());
    return "one of " + detail::join(words);
  }
  if (kind == Kind::flag) return "true or false";
  if (kind == Kind::text) return "text";
  if (kind == Kind::group) {
    return (drawn ? "a map of p, " : "a map of ") + detail::join(detail::parameter_names(members));
  }
  std::string text = kind == Kind::integer ? "a whole number" : "a number";
  if (std::isfinite(min)) text += fmt::format(" from {}", min);
  if (std::isfinite(max)) text += fmt::format(" {} {}", std::isfinite(min) ? "to" : "up to", max);
  return text;
}

}  // namespace badline
