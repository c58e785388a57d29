#pragma once

#include <span>
#include <string>

#include "badline/profile.hpp"

namespace badline::detail::matching {

/// The long-term spectra in one chart, and a box for each profile on each other mark.
std::string profile_charts(std::span<const Profile> profiles, std::span<const std::string> labels);

}  // namespace badline::detail::matching
