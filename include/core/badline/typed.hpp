// What the types of badline/steps.hpp are made of. The build writes that header from the steps'
// declarations, with one struct for each step.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "badline/value.hpp"

namespace badline {

/// A value that each clip draws anew.
template <class T>
struct Drawn {
  /// Follows the draw that all with this name share: wholly at 1, and the other way at -1.
  Drawn together(const std::string& name, double correlation = 1) const {
    Drawn joined = *this;
    joined.definition["together"][name] = correlation;
    return joined;
  }
  /// For a choice, the odds of each value.
  Drawn weights(std::convertible_to<double> auto... odds) const {
    Drawn weighted = *this;
    weighted.definition["weights"] = Value::List{Value(odds)...};
    return weighted;
  }

  Value definition;
};

/// A value that changes as training goes on.
template <class T>
struct Staged {
  Value definition;
};

/// One of these values, each as likely.
template <class... T>
Drawn<std::common_type_t<T...>> choice(T... values) {
  return {Value::Map{{"choice", Value::List{Value(values)...}}}};
}

/// Any number from `min` to `max`.
template <class A, class B, class T = std::common_type_t<A, B>>
Drawn<std::enable_if_t<std::is_arithmetic_v<T>, T>> range(A min, B max) {
  return {Value::Map{{"min", min}, {"max", max}}};
}

/// A bell curve, cut off at 4 standard deviations and at the parameter's limits. For a parameter
/// that is whole, write `normal<int>`.
template <class T = double>
Drawn<T> normal(double mean, double sd) {
  return {Value::Map{{"mean", mean}, {"sd", sd}}};
}

template <class T = double>
Drawn<T> normal(double mean, double sd, std::type_identity_t<T> min, std::type_identity_t<T> max) {
  return {Value::Map{{"mean", mean}, {"sd", sd}, {"min", min}, {"max", max}}};
}

/// A whole number serves as a number. A fraction is not whole, and a flag is neither.
template <class Given, class T>
concept Fits = std::is_convertible_v<Given, T> &&
    (std::is_same_v<Given, bool> == std::is_same_v<T, bool>)&&(std::is_integral_v<Given> ||
                                                               !std::is_integral_v<T>);

/// A parameter that is a constant or, if `draws`, a draw. Only an optional one can be left out.
template <class T, bool optional = true, bool draws = true, bool stages = draws>
struct Given {
  Given() requires optional = default;
  Given(Fits<T> auto constant) : definition(static_cast<T>(constant)) {}
  template <Fits<T> From>
  Given(Drawn<From> drawn) requires(draws) : definition(std::move(drawn.definition)) {}
  template <Fits<T> From>
  Given(Staged<From> staged) requires(stages) : definition(std::move(staged.definition)) {}

  Value to_value() const { return definition; }
  Value definition;
};

/// Each value holds from its epoch on: `by_epoch({{0, 0.1}, {10, 0.5}})`.
template <class T = double>
Staged<T> by_epoch(
    const std::vector<std::pair<int, Given<std::type_identity_t<T>, false, true, false>>>& stages) {
  Value::Map map;
  for (const auto& [epoch, value] : stages)
    map.emplace_back(std::to_string(epoch), value.definition);
  return {Value::Map{{"by_epoch", std::move(map)}}};
}

/// Frequencies in Hz, each with a value or a draw: `{{100, -20}, {300, range(-3, 3)}}`.
struct Curve {
  Curve() = default;
  Curve(std::initializer_list<std::pair<double, Given<double, false>>> points) {
    for (const auto& [hz, value] : points) definition[Value(hz).to_text()] = value.definition;
  }

  Value to_value() const { return definition; }
  Value definition;
};

/// Fields of a clip, each with what a recipe's `when` may ask of it: `{{"domain", "car"}}`.
struct When {
  When() = default;
  When(std::initializer_list<std::pair<std::string, Value>> tests)
      : definition(Value::Map(tests)) {}

  Value to_value() const { return definition; }
  Value definition;
};

/// Any struct of badline/steps.hpp. For a step that you registered, give its map as in a recipe.
struct Step {
  explicit Step(Value map) : definition(std::move(map)) {}
  template <class Typed, class = decltype(Typed::type)>
  Step(const Typed& step) : definition(step.to_value()) {}

  Value definition;
};

namespace detail {

Value value_of(const auto& member) { return member.to_value(); }

template <class Group>
Value value_of(const std::optional<Group>& group) {
  return group ? group->to_value() : Value();
}

Value value_of(const std::vector<Step>& steps);
Value without_nulls(Value::Map entries);

}  // namespace detail
}  // namespace badline
