#include "steps/built_in.hpp"

namespace badline::detail {

// Each NAME is a file in this folder that defines `StepType NAME_step()`.
// clang-format off
#define BADLINE_STEPS(STEP) \
  STEP(agc) \
  STEP(amr_nb) \
  STEP(amr_wb) \
  STEP(babble) \
  STEP(band_pass) \
  STEP(clean) \
  STEP(clip) \
  STEP(clock_drift) \
  STEP(colored_noise) \
  STEP(dtmf) \
  STEP(echo) \
  STEP(equalizer) \
  STEP(g711) \
  STEP(g722) \
  STEP(g726) \
  STEP(g729) \
  STEP(gain) \
  STEP(gsm) \
  STEP(hum) \
  STEP(jitter) \
  STEP(level) \
  STEP(mp3) \
  STEP(noise) \
  STEP(noise_events) \
  STEP(opus) \
  STEP(overlap) \
  STEP(packet_loss) \
  STEP(pad) \
  STEP(pitch) \
  STEP(reverb) \
  STEP(shift) \
  STEP(speed) \
  STEP(tempo) \
  STEP(vorbis)
// clang-format on

#define BADLINE_DECLARE_STEP(name) StepType name##_step();
BADLINE_STEPS(BADLINE_DECLARE_STEP)

std::vector<StepType> built_in_steps() {
#define BADLINE_MAKE_STEP(name) name##_step(),
  return {BADLINE_STEPS(BADLINE_MAKE_STEP)};
}

}  // namespace badline::detail
