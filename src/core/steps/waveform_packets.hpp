#pragma once

#include <cstddef>
#include <vector>

#include "badline/step.hpp"

// What the steps that lose packets of the waveform, with no codec, have in common.
namespace badline::detail {

/// `own`, followed by `frame_ms`, and by `conceal` with this default.
std::vector<Parameter> with_waveform_packets(std::vector<Parameter> own, const char* conceal);

std::size_t samples_per_packet(const StepContext& step);

/// Silences or conceals the packets that are lost, and records how many there were. `is_lost` is
/// asked of each in turn.
void lose_packets(StepContext& step, const std::function<bool()>& is_lost);

}  // namespace badline::detail
