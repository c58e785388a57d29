#include "steps/built_in.hpp"

namespace badline::detail {

// Each NAME is a file in this folder that defines `StepType NAME_step()`. An optional one is
// built only where src/core/CMakeLists.txt finds its libraries.
// clang-format off
#define BADLINE_STEPS(STEP, OPTIONAL) \
  STEP(agc) \
  OPTIONAL(amr_nb, AMR) \
  OPTIONAL(amr_wb, AMR) \
  STEP(babble) \
  STEP(band_pass) \
  STEP(clean) \
  STEP(clip) \
  STEP(clock_drift) \
  STEP(colored_noise) \
  OPTIONAL(denoise, WEBRTC) \
  STEP(dtmf) \
  STEP(echo) \
  STEP(equalizer) \
  STEP(g711) \
  STEP(g722) \
  STEP(g726) \
  OPTIONAL(g729, G729) \
  STEP(gain) \
  STEP(gate) \
  STEP(gsm) \
  STEP(handset) \
  STEP(hum) \
  STEP(jitter) \
  OPTIONAL(lc3, LC3) \
  STEP(level) \
  OPTIONAL(mp3, MP3) \
  OPTIONAL(msbc, SBC) \
  STEP(noise) \
  STEP(noise_events) \
  STEP(opus) \
  STEP(overlap) \
  STEP(packet_loss) \
  STEP(pad) \
  OPTIONAL(pitch, SOUNDTOUCH) \
  STEP(reverb) \
  STEP(room) \
  STEP(shift) \
  STEP(speed) \
  OPTIONAL(tempo, SOUNDTOUCH) \
  OPTIONAL(vorbis, VORBIS)
// clang-format on

#define BADLINE_DECLARE(name, ...) StepType name##_step();
BADLINE_STEPS(BADLINE_DECLARE, BADLINE_DECLARE)

std::vector<StepType> built_in_steps() {
  std::vector<StepType> steps;
#define BADLINE_MAKE(name) steps.push_back(name##_step());
#define BADLINE_MAKE_IF_BUILT(name, option) \
  if constexpr (sizeof BADLINE_LACKS_##option == 1) BADLINE_MAKE(name)
  BADLINE_STEPS(BADLINE_MAKE, BADLINE_MAKE_IF_BUILT)
  return steps;
}

std::string_view packages_lacking_for(std::string_view step) {
#define BADLINE_SKIP(name)
#define BADLINE_LACKING(name, option) \
  if (step == #name) return BADLINE_LACKS_##option;
  BADLINE_STEPS(BADLINE_SKIP, BADLINE_LACKING)
  return "";
}

}  // namespace badline::detail
