#pragma once

#include <vector>

#include "badline/step.hpp"

namespace badline::detail {

std::vector<StepType> built_in_steps();

}  // namespace badline::detail
