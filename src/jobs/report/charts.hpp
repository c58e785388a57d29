#pragma once

#include <string>

#include "badline/report.hpp"

// SVG drawn from a report. The page's styles colour it.
namespace badline::detail {

/// A bar for each condition's WER, with its interval.
std::string wer_bars(const Report& report);

/// A figure for each sweep: WER against its last parameter, with a line for each setting of the
/// others. Empty if there is no sweep.
std::string sweep_curves(const Report& report);

}  // namespace badline::detail
