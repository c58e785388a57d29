#pragma once

#include <vector>

#include "fit/marks.hpp"

namespace badline::detail::matching {

/// Parts calls where one mark of the line has two humps far apart, which no bell curve could give.
/// There are four kinds at most, and the largest comes first.
std::vector<std::vector<MarkedStretch>> kinds_of(Stretches calls);

}  // namespace badline::detail::matching
