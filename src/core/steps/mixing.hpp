#pragma once

#include <span>
#include <vector>

#include "badline/step.hpp"
#include "dsp/sound.hpp"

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

/// A sound that is added once.
struct Burst {
  std::vector<float> sound;
  float gain = 0;

  /// Fades the sound in and out over `fade` samples, for a weighted mean power of `level` squared.
  Burst(const StepContext& step, std::vector<float> made, float level, std::size_t fade);
  /// Adds what falls among the samples, if it begins `start` after the first of them.
  void add_to(std::span<float> samples, std::ptrdiff_t start) const;
};

/// Adds sound of the clip's length at the step's SNR, after placing it in the room if asked.
void mix_at_snr(StepContext& step, std::span<float> added);

/// The same for a sound that never ends, to a clip or a stream. For a stream, its level is that of
/// its first `measured` samples.
void mix_at_snr(StepContext& step, const SoundFactory& make, std::size_t measured);

}  // namespace badline::detail
