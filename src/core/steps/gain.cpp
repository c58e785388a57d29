#include "badline/step.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {

StepType gain_step() {
  return {
      .name = "gain",
      .summary = "Makes the clip louder or quieter.",
      .parameters = {{.name = "gain_db", .help = "The change in level.", .min = -120, .max = 120}},
      .apply = [](StepContext& step) {
        scale(step.samples(), static_cast<float>(db_to_amplitude(step.number("gain_db"))));
      }};
}

}  // namespace badline::detail
