#include "eval/sweep_range.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "badline/evaluate.hpp"
#include "base/fail.hpp"
#include "graph/sweep_names.hpp"

namespace badline {
namespace detail {
namespace {

const std::pair<std::string, Value>& swept(const Condition& point) {
  return point.sweep.at("values").map().back();
}

/// Two points of a sweep differ only in its parameter, which this sets.
void set_where_unlike(Value& own, const Value& other, const Value& value) {
  if (own.is_map()) {
    for (auto& [key, member] : own.map()) set_where_unlike(member, other.at(key), value);
  } else if (own.is_list()) {
    for (std::size_t i = 0; i < own.list().size(); ++i) {
      set_where_unlike(own.list()[i], other.list().at(i), value);
    }
  } else if (own != other) {
    own = value;
  }
}

/// Nothing if the step does not take that value.
std::optional<Condition> point_between(const Condition& low, const Condition& high,
                                       double number) try {
  const Value value = number == std::round(number) ? Value(std::llround(number)) : Value(number);
  Value definition = low.recipe.definition();
  set_where_unlike(definition, high.recipe.definition(), value);
  Value sweep = low.sweep;
  sweep["values"].map().back().second = value;
  return Condition{name_of_point(sweep.at("name").string(), sweep.at("values").map()),
                   Recipe(definition), sweep};
} catch (const UsageError&) {
  return std::nullopt;
}

SweepRange range_of(const std::vector<const Condition*>& listed) {
  constexpr int steps = 50;
  const Value& sweep = listed[0]->sweep;
  SweepRange range{title_of_sweep(sweep), swept(*listed[0]).first};
  if (const std::string settings = settings_of_sweep(sweep); !settings.empty()) {
    range.name += (range.name.empty() ? "" : ", ") + settings;
  }
  if (range.name.empty()) range.name = range.parameter;
  std::map<double, Condition> given;
  for (const Condition* point : listed) {
    if (swept(*point).second.is_number()) given.emplace(swept(*point).second.number(), *point);
  }
  if (given.size() < std::max<std::size_t>(listed.size(), 2)) {
    fail("'{}' has no range to search: its last sweep, of {}, must be over two or more numbers",
         range.name, range.parameter);
  }
  const auto& [least, low] = *given.begin();
  const auto& [most, high] = *given.rbegin();
  std::map<double, Condition> points{*given.begin(), *given.rbegin()};
  for (int i = 1; i < steps; ++i) {
    const double value = std::round(std::lerp(least, most, 1.0 * i / steps) * 1e9) / 1e9 + 0.0;
    std::optional<Condition> point = point_between(low, high, value);
    range.is_continuous &= point.has_value();
    if (!point && std::round(value) > least && std::round(value) < most) {
      point = point_between(low, high, std::round(value));
    }
    if (point) points.emplace(swept(*point).second.number(), *point);
  }
  if (!range.is_continuous) points.insert(given.begin(), given.end());
  for (auto& entry : points) range.points.push_back(std::move(entry.second));

  const std::string& name = range.parameter;
  const bool less_is_harsher =
      name == "snr_db" || name == "bitrate_kbps" ||
      (name != "rate" && name != "rt60_s" &&
       swept(*listed.front()).second.number() > swept(*listed.back()).second.number());
  if (less_is_harsher) std::ranges::reverse(range.points);
  return range;
}

}  // namespace

std::vector<SweepRange> sweep_ranges(std::span<const Condition> conditions) {
  const auto key_of = [](const Condition* point) {
    return std::tuple(point->sweep.at("name").string(), settings_of_sweep(point->sweep),
                      swept(*point).first);
  };
  std::vector<std::vector<const Condition*>> sweeps;
  for (const Condition& condition : conditions) {
    if (condition.sweep.is_null()) continue;
    if (sweeps.empty() || key_of(sweeps.back()[0]) != key_of(&condition)) sweeps.emplace_back();
    sweeps.back().push_back(&condition);
  }
  if (sweeps.empty()) fail("the conditions have no sweep to search; snr-sweep is a set that has");
  std::vector<SweepRange> ranges(sweeps.size());
  std::ranges::transform(sweeps, ranges.begin(), range_of);
  return ranges;
}

}  // namespace detail

std::vector<Condition> card_conditions(bool recorded_noise) {
  Value set = Value::from_json(R"({"conditions": [
    {"name": "clean", "steps": []},
    {"name": "noise-{snr_db}db", "steps": [{"snr_db": {"sweep": [30, -10]}}]},
    {"name": "babble-{snr_db}db",
     "steps": [{"type": "babble", "voices": 6, "snr_db": {"sweep": [30, 0]}}]},
    {"name": "loss-{rate}", "steps": [
      {"type": "opus", "complexity": 10, "bitrate_kbps": 24, "loss": {"rate": {"sweep": [0, 0.5]}}}]},
    {"name": "opus-{bitrate_kbps}k",
     "steps": [{"type": "opus", "complexity": 10, "bitrate_kbps": {"sweep": [30, 5]}}]},
    {"name": "room-{rt60_s}s",
     "steps": [{"type": "reverb", "drr_db": 0, "rt60_s": {"sweep": [0.1, 2.1]}}]}]})");
  Value& noise = set["conditions"].list()[1]["steps"].list()[0];
  noise["type"] = recorded_noise ? "noise" : "colored_noise";
  if (!recorded_noise) noise["color"] = "pink";
  return make_conditions(set);
}

}  // namespace badline
