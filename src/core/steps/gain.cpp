#include "steps/effects.hpp"

namespace badline::detail {

StepType gain_step() {
  return {
      .name = "gain",
      .summary = "Makes the clip louder or quieter.",
      .parameters = {{.name = "gain_db", .help = "The change in level.", .min = -120, .max = 120}},
      .apply = [](StepContext& step) { amplify(step, step.number("gain_db")); },
      .streams = true};
}

}  // namespace badline::detail
