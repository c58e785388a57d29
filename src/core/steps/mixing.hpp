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

/// The same for sound with a mean power of 1, however long it lasts.
float gain_for_unit_power(StepContext& step);

/// Fades `sound` in and out over `fade` samples, and adds it from `start` on at a mean power of
/// `gain` squared. What passes the end of `samples` is left out.
void add_burst(std::span<float> samples, std::size_t start, std::span<float> sound, float gain,
               std::size_t fade);

/// Adds sound of the clip's length at the step's SNR.
void mix_at_snr(StepContext& step, std::span<const float> added);

}  // namespace badline::detail
