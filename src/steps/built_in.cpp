#include "steps/built_in.hpp"

namespace badline::detail {

// Each NAME is a file in this folder that defines `StepType NAME_step()`.
// clang-format off
#define BADLINE_STEPS(STEP) \
  STEP(babble) \
  STEP(band_pass) \
  STEP(clean) \
  STEP(clip) \
  STEP(colored_noise) \
  STEP(g711) \
  STEP(gain) \
  STEP(level) \
  STEP(noise) \
  STEP(opus) \
  STEP(packet_loss) \
  STEP(reverb) \
  STEP(speed)
// clang-format on

#define BADLINE_DECLARE_STEP(name) StepType name##_step();
BADLINE_STEPS(BADLINE_DECLARE_STEP)

std::vector<StepType> built_in_steps() {
#define BADLINE_MAKE_STEP(name) name##_step(),
  return {BADLINE_STEPS(BADLINE_MAKE_STEP)};
}

}  // namespace badline::detail
