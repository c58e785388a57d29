// What a recipe may hold beside its steps' own parameters. The reader, the schema and the typed
// steps all go by these.
#pragma once

#include <string_view>
#include <vector>

#include "badline/step.hpp"

namespace badline::detail {

/// What every step and container takes.
const std::vector<Parameter>& common_keys();
const Parameter& common_key(std::string_view name);

/// These also take `steps`, and have no `apply`.
const std::vector<StepType>& containers();
/// Null if no container has that name.
const StepType* find_container(std::string_view name);
/// True of every container but `recipe`, which may have `from` instead.
bool needs_steps(const StepType& type);

Parameter sample_rate_key();
const Parameter& features_key();

}  // namespace badline::detail
