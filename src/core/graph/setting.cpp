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

void require_numbers(const Node& node, const Parameter& parameter, std::string_view form) {
  if (is_numeric(parameter) && parameter.allowed.empty()) return;
  node.fail(fmt::format("takes no {}; give {}, or {{choice: [...]}} of those", form,
                        parameter.describe_allowed()));
}

void check_ends(const Node& node, const Setting& setting) {
  const double min = setting.values[0].number();
  const double max = setting.values[1].number();
  if (min > max) node.fail(fmt::format("min ({}) is above max ({})", min, max));
  if (const GridSpan grid = grid_of(setting); grid.first > grid.last) {
    node.fail(
        fmt::format("ranges draw multiples of {}, and this one holds none", 1 / grid.per_unit));
  }
}

Setting read_range(const Node& node, const Parameter& parameter) {
  require_numbers(node, parameter, "range");
  Setting range{
      &parameter,
      Setting::Form::range,
      {read_constant(node.at("min"), parameter), read_constant(node.at("max"), parameter)}};
  check_ends(node, range);
  return range;
}

Setting read_normal(const Node& node, const Parameter& parameter) {
  require_numbers(node, parameter, "mean and sd");
  const auto limit = [&](const char* key, double own) {
    return node.find(key) ? read_constant(node.at(key), parameter).number() : own;
  };
  constexpr double largest = 1e12;
  const double min = limit("min", std::max(parameter.min, -largest));
  const double max = limit("max", std::min(parameter.max, largest));
  if (min > max) node.fail(fmt::format("min ({}) is above max ({})", min, max));
  Setting normal{&parameter, Setting::Form::normal};
  normal.mean = read_constant(node.at("mean"), {.min = min, .max = max}).number();
  normal.sd = read_constant(node.at("sd"), {.min = 0, .max = largest}).number();
  if (normal.sd == 0)
    return {.parameter = &parameter, .values = {read_constant(node.at("mean"), parameter)}};
  normal.values = {std::max(min, normal.mean - 4 * normal.sd),
                   std::min(max, normal.mean + 4 * normal.sd)};
  check_ends(node, normal);
  return normal;
}

Setting read_choice(const Node& node, const Parameter& parameter) {
  Setting choice{&parameter};
  const Node choices = node.at("choice");
  for (const Node& item : choices.items()) choice.values.push_back(read_constant(item, parameter));
  if (choice.values.empty()) choices.expected("a list of at least one value");
  const auto weights = node.find("weights");
  if (!weights) return choice;
  for (const Node& item : weights->items()) {
    choice.weights.push_back(read_constant(item, common_key("weight")).number());
  }
  if (choice.weights.size() != choice.values.size() || std::ranges::max(choice.weights) == 0) {
    weights->expected(
        fmt::format("{} numbers, one for each choice, and not all 0", choice.values.size()));
  }
  return choice;
}

std::map<std::string, double> read_together(const Node& node) {
  if (node.value().is_string()) return {{node.value().string(), 1}};
  if (!node.value().is_map() || node.value().map().empty()) {
    node.expected("a name, or a map of names and correlations");
  }
  std::map<std::string, double> together;
  double squares = 0;
  for (const auto& [name, given] : node.value().map()) {
    const double correlation = read_constant(node.at(name), {.min = -1, .max = 1}).number();
    together[name] = correlation;
    squares += correlation * correlation;
  }
  if (squares > 1 + 1e-9) {
    node.fail(
        fmt::format("the squares of its correlations add up to {:.4}, and 1 is the most", squares));
  }
  return together;
}

Setting read_draw(const Node& node, const Parameter& parameter) {
  node.allow_only({"min", "max", "choice", "weights", "mean", "sd", "together", "by_epoch"});
  const auto has = [&](const auto&... keys) { return (node.find(keys) || ...); };
  if (has("by_epoch"))
    node.fail("by_epoch stands alone, and holds a value or a draw for each epoch");
  const bool is_choice = has("choice", "weights");
  if (is_choice && has("min", "max")) node.fail("give either choice, or min and max");
  if (is_choice && has("mean", "sd")) node.fail("give either choice, or mean and sd");
  Setting draw = is_choice           ? read_choice(node, parameter)
                 : has("mean", "sd") ? read_normal(node, parameter)
                                     : read_range(node, parameter);
  if (const auto together = node.find("together")) draw.together = read_together(*together);
  return draw;
}

/// The entries of a map whose keys are numbers, in rising order.
std::map<double, Node> numbered_entries(const Node& node, const Parameter& key,
                                        const char* example) {
  if (!node.value().is_map() || node.value().map().empty()) node.expected(example);
  std::map<double, Node> entries;
  for (const auto& entry : node.value().map()) {
    const Node item = node.at(entry.first);
    const double number = parse_number(entry.first).value_or(-1);
    if (number < key.min || number > key.max ||
        (key.kind == Kind::integer && number != std::floor(number))) {
      item.fail(fmt::format("the {} must be {}", key.name, key.describe_allowed()));
    }
    if (!entries.emplace(number, item).second) item.fail(fmt::format("{} is given twice", number));
  }
  return entries;
}

Setting read_value(const Node& node, const Parameter& parameter) {
  if (parameter.drawn && node.value().is_list()) {
    std::vector<std::string> items;
    for (const Value& item : node.value().list()) items.push_back(item.to_text());
    if (items.empty()) items = {"A", "B"};
    node.fail(fmt::format(
        "a bare list is ambiguous; write {{min: {}, max: {}}} for a range, or {{choice: [{}]}} for "
        "one of these values",
        items.front(), items.back(), join(items)));
  }
  if (parameter.drawn && node.value().is_map()) return read_draw(node, parameter);
  return {.parameter = &parameter, .values = {read_constant(node, parameter)}};
}

Setting read_stages(const Node& node, const Parameter& parameter) {
  Setting all{&parameter, Setting::Form::by_epoch};
  const Parameter epoch{.name = "epoch", .kind = Kind::integer, .min = 0, .max = 1e15};
  for (const auto& [first, item] :
       numbered_entries(node, epoch, "a map of epochs and values, such as {0: 0.1, 10: 0.5}")) {
    Setting& stage = all.members.emplace_back(read_value(item, parameter));
    stage.first_epoch = static_cast<std::uint64_t>(first);
    all.values.insert(all.values.end(), stage.values.begin(), stage.values.end());
  }
  if (all.members[0].first_epoch != 0) node.fail("give a value for epoch 0 too");
  return all;
}

Setting read_group(const Node& node, const Parameter& parameter) {
  if (!node.value().is_map()) node.expected(parameter.describe_allowed());
  std::vector<std::string> keys = parameter_names(parameter.members);
  if (parameter.drawn) keys.emplace_back("p");
  node.allow_only(keys);
  return {.parameter = &parameter,
          .form = Setting::Form::group,
          .probability = read_by_epoch(node, "p"),
          .members = read_settings(node, parameter.members)};
}

Setting read_setting(const Node& node, const Parameter& parameter) {
  if (parameter.kind == Kind::group) return read_group(node, parameter);
  if (parameter.kind == Kind::curve) {
    Setting curve{&parameter, Setting::Form::group};
    const Parameter hz{.name = "frequency in Hz", .min = 1, .max = 96000};
    for (const auto& [frequency, item] : numbered_entries(
             node, hz, "a map of frequencies and values, such as {100: -20, 300: 0}")) {
      curve.members.push_back(read_setting(item, parameter.members.at(0)));
      curve.members.back().name = fmt::format("{}", frequency);
    }
    return curve;
  }
  const bool may_change = parameter.drawn || parameter.by_epoch;
  if (may_change && node.value().is_map() && node.value().map().size() == 1) {
    if (const auto stages = node.find("by_epoch")) return read_stages(*stages, parameter);
  }
  return read_value(node, parameter);
}

}  // namespace

GridSpan grid_of(const Setting& setting) {
  const Parameter& parameter = *setting.parameter;
  const double per_unit = parameter.kind == Kind::integer ? 1 : parameter.steps_per_unit;
  constexpr double slack = 1e-6;  // 1.1 * 100 is not quite 110.
  return {per_unit, std::ceil(setting.values[0].number() * per_unit - slack),
          std::floor(setting.values[1].number() * per_unit + slack)};
}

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

ByEpoch read_by_epoch(const Node& map, std::string_view key) {
  const auto node = map.find(key);
  if (!node) return {};
  const Setting setting = read_setting(*node, common_key(key));
  ByEpoch read;
  read.from[0] = setting.values[0].number();
  for (const Setting& stage : setting.members)
    read.from[stage.first_epoch] = stage.values[0].number();
  return read;
}

std::vector<Setting> read_settings(const Node& map, std::span<const Parameter> parameters) {
  std::vector<Setting> settings;
  for (const Parameter& parameter : parameters) {
    if (const auto node = map.find(parameter.name)) {
      settings.emplace_back(read_setting(*node, parameter)).name = parameter.name;
    } else if (!parameter.default_value.is_null()) {
      const Document declared{"the default of " + parameter.name, parameter.default_value};
      settings.emplace_back(read_setting(Node(declared), parameter)).name = parameter.name;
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

}  // namespace detail

std::string Parameter::describe_allowed() const {
  if (!allowed.empty()) {
    std::vector<std::string> words;
    for (const Value& value : allowed) words.push_back(value.to_text());
    return "one of " + detail::join(words);
  }
  if (kind == Kind::flag) return "true or false";
  if (kind == Kind::text) return "text";
  if (kind == Kind::fields) return "a map of fields and their values";
  if (kind == Kind::curve) return "a map from Hz to " + members.at(0).describe_allowed();
  if (kind == Kind::group) {
    return (drawn ? "a map of p, " : "a map of ") + detail::join(detail::parameter_names(members));
  }
  std::string text = kind == Kind::integer ? "a whole number" : "a number";
  if (std::isfinite(min)) text += fmt::format(" from {}", min);
  if (std::isfinite(max)) text += fmt::format(" {} {}", std::isfinite(min) ? "to" : "up to", max);
  return text;
}

}  // namespace badline
