#pragma once

#include "badline/report.hpp"

// Reports get forwarded, so what they name loses its folders and a command its arguments. Applying
// one of these twice changes nothing more.
namespace badline::detail {

/// For a recognizer, or a report in a comparison.
std::string shareable_name(std::string_view name);

void make_shareable(Report& report);

}  // namespace badline::detail
