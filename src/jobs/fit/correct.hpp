// Setting a line's values from the calls' marks, and from those of what the line made.
#pragma once

#include "fit/line.hpp"

namespace badline::detail::matching {

/// A mark's middle and spread, kept within a margin of the values that were seen.
Bell bell_of(const std::vector<double>& values, double margin);

/// The SNR that would give each stretch's depth of pauses.
std::vector<double> pause_snrs(Stretches stretches);
/// The SNR of the stretches whose noise is gone in the pauses.
std::vector<double> gated_snrs(Stretches stretches);

/// Moves each value by `gain` of the difference in the mark that it governs. Variances move as
/// means do, so the recipe adds only the spread that the clean speech lacks.
void correct(CallLine& line, Stretches calls, Stretches made, double gain);

/// Makes the curve, level and noise vary together as they do in the calls, beyond what `made`,
/// which had no curve, has from its speakers.
void correlate(CallLine& line, Stretches calls, Stretches made);

}  // namespace badline::detail::matching
