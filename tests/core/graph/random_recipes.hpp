// Recipes are made at random from the steps' own declarations, so a new step is covered at once.
#pragma once

#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "badline/error.hpp"
#include "badline/recipe.hpp"
#include "badline/step.hpp"

namespace badline::test {

inline bool one_in(int count) { return *rc::gen::resize(100, rc::gen::inRange(0, count)) == 0; }

inline Value random_constant(const Parameter& parameter) {
  if (!parameter.allowed.empty()) return *rc::gen::elementOf(parameter.allowed);
  if (parameter.kind == Parameter::Kind::flag) return one_in(2);
  // Favours the limits, and the lower part of a wide range.
  const double place = *rc::gen::element(0.0, 0.001, 0.02, 0.137, 0.3, 0.5, 0.71, 1.0);
  const bool is_time = parameter.name.ends_with("_s") && !parameter.name.ends_with("per_s");
  const double most = is_time ? 1.5 : 4e3;
  const double value =
      std::lerp(std::max(parameter.min, -most), std::min(parameter.max, most), place);
  return parameter.kind == Parameter::Kind::integer ? std::round(value) : value;
}

inline void add_random_settings(const std::vector<Parameter>& parameters, Value& map) {
  for (const Parameter& parameter : parameters) {
    const bool required = parameter.default_value.is_null() && !parameter.optional;
    const bool free_text = parameter.kind == Parameter::Kind::text && parameter.allowed.empty();
    if (free_text || (!required && one_in(2))) continue;
    Value& setting = map[parameter.name];
    if (parameter.kind == Parameter::Kind::group) {
      add_random_settings(parameter.members, setting = Value::Map());
    } else if (parameter.kind == Parameter::Kind::curve) {
      for (const char* hz : {"1", "300", "301", "96000"})
        setting[hz] = random_constant(parameter.members[0]);
    } else if (one_in(3)) {
      setting["choice"] = Value::List{random_constant(parameter), random_constant(parameter)};
    } else {
      setting = random_constant(parameter);
    }
  }
}

using StepFilter = std::function<bool(const StepType&)>;

inline Value random_step(int sample_rate, int depth, const StepFilter& wanted = {}) {
  if (depth < 2 && one_in(6)) {
    Value container = Value::Map{{"type", *rc::gen::element("chain", "one_of", "some_of")}};
    if (container.at("type") == "some_of") container["count"] = 1 + one_in(2);
    container["steps"] = Value::List{random_step(sample_rate, depth + 1, wanted),
                                     random_step(sample_rate, depth + 1, wanted)};
    return container;
  }
  for (;;) {
    const StepType& type = **rc::gen::elementOf(step_types());
    if (type.name.starts_with("test_") || (wanted && !wanted(type))) continue;
    Value step = Value::Map{{"type", type.name}};
    add_random_settings(type.parameters, step);
    try {
      const Recipe valid(Value::Map{{"sample_rate", sample_rate}, {"steps", Value::List{step}}});
      return step;
    } catch (const UsageError&) {
      continue;  // Settings that the step refuses together.
    }
  }
}

}  // namespace badline::test
