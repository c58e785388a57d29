#pragma once

#include <vector>

#include "badline/step.hpp"

namespace badline::detail {

std::vector<StepType> built_in_steps();

/// For an optional step that this build lacks, the Debian packages that it needs. Else nothing.
std::string_view packages_lacking_for(std::string_view step);

}  // namespace badline::detail
