#pragma once

#include <span>
#include <vector>

#include "badline/step.hpp"

// What the steps that add sound at an SNR have in common.
namespace badline::detail {

/// `own`, followed by `snr_db` and `snr_reference`.
std::vector<Parameter> with_snr(std::vector<Parameter> own);

/// The gain that puts sound of this energy, over the whole clip, at the step's SNR. It is 0 for a
/// silent clip, against which no level has an SNR.
float gain_for_snr(StepContext& step, double added_energy);

/// Adds sound of the clip's length at the step's SNR.
void mix_at_snr(StepContext& step, std::span<const float> added);

}  // namespace badline::detail
