#pragma once

#include <span>

#include "badline/step.hpp"
#include "dsp/sound.hpp"

namespace badline::detail {

/// Makes `sound` what the microphone of the clip's last `room` hears from another place there,
/// which is recorded as `source_m`. If no room has run, the sound stays as it is.
void place_in_room(StepContext& step, std::span<float> sound);
/// The same for a sound that never ends.
SoundFactory placed_in_room(StepContext& step, SoundFactory make);

}  // namespace badline::detail
