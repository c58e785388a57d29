#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "badline/dialogue.hpp"

namespace badline::detail {

/// When each of a row of turns starts, given their lengths, so that the overlap is that of the
/// options. Only neighbours overlap. None if the turns are too uneven to come within half a point.
std::optional<std::vector<double>> time_turns(std::span<const double> lengths_s,
                                              const DialogueOptions& options, std::uint64_t seed);

/// What time_turns makes of so many turns and seconds of speech, on average.
double expected_duration_s(double speech_s, std::size_t turns, const DialogueOptions& options);

}  // namespace badline::detail
