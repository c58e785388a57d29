// What the types of badline/steps.hpp are made of. The build writes that header from the steps'
// declarations, with one struct for each step.
#pragma once

#include <concepts>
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

/// A whole number serves as a number. A fraction is not whole, and a flag is neither.
template <class Given, class T>
concept Fits = std::is_convertible_v<Given, T> &&
    (std::is_same_v<Given, bool> == std::is_same_v<T, bool>)&&(std::is_integral_v<Given> ||
                                                               !std::is_integral_v<T>);

/// A parameter that is a constant or, if `draws`, a draw. Only an optional one can be left out.
template <class T, bool optional = true, bool draws = true>
struct Given {
  Given() requires optional = default;
  Given(Fits<T> auto constant) : definition(static_cast<T>(constant)) {}
  template <Fits<T> From>
  Given(Drawn<From> drawn) requires(draws) : definition(std::move(drawn.definition)) {}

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
