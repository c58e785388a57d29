#pragma once

#include <span>
#include <vector>

#include "badline/step.hpp"

// What the steps that add sound at an SNR have in common.
namespace badline::detail {

/// `own`, followed by `snr_db`, `snr_reference` and `snr_weighting`.
std::vector<Parameter> with_snr(std::vector<Parameter> own);

/// `in_room`, for a step that adds its sound with `mix_at_snr`.
Parameter in_room_parameter();
void check_in_room(const StepSetup& setup);

/// Whether the step's sound is added and measured as it is, so that its energy alone sets its gain.
bool mixes_plainly(const StepContext& step);

/// The gain that puts sound of this weighted energy, over the whole clip, at the step's SNR. It is
/// 0 for a silent clip, against which no level has an SNR.
float gain_for_snr(StepContext& step, double added_energy);

/// The same for sound with a mean power of 1, however long it lasts.
float gain_for_unit_power(StepContext& step);

/// Fades `sound` in and out over `fade` samples, and adds it from `start` on at a weighted mean
/// power of `gain` squared. What passes the clip's end is left out.
void add_burst(StepContext& step, std::size_t start, std::span<float> sound, float gain,
               std::size_t fade);

/// Adds sound of the clip's length at the step's SNR, after placing it in the room if asked.
void mix_at_snr(StepContext& step, std::span<float> added);

}  // namespace badline::detail
