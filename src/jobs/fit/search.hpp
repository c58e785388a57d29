#pragma once

#include "fit/line.hpp"
#include "fit/studio.hpp"

namespace badline::detail::matching {

/// Analysis by synthesis. It starts from a curve and a level, tries each further step on `draws`
/// clips, and keeps those that bring the speech nearer to the calls. Then it settles the values
/// on fresh draws.
CallLine search_line(Stretches calls, Studio& studio, std::size_t draws);

/// About how many takes that needs.
inline constexpr std::size_t takes_per_search = 45;

}  // namespace badline::detail::matching
