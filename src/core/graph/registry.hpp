#pragma once

#include "badline/step.hpp"

namespace badline::detail {

/// With `replace`, recipes that are loaded from now on get `type` instead of the step of its name.
/// That is for interpreters, where running a definition again is routine.
void register_step(StepType type, bool replace);

}  // namespace badline::detail
