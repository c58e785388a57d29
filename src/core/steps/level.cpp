#include "dsp/levels.hpp"
#include "steps/effects.hpp"

namespace badline::detail {
namespace {

void apply_level(StepContext& step) {
  const auto [power, offset] = measure_active_speech(step.view(), step.sample_rate());
  if (!step.is_live()) subtract(step.samples(), offset);  // It would take the headroom.
  const double gain_db = power > 0 ? step.number("level_dbov") - power_to_db(power) : 0;
  amplify(step, gain_db);
  step.record("gain_db", gain_db);
}

}  // namespace

StepType level_step() {
  return {.name = "level",
          .summary = "Sets the active speech level of ITU-T P.56. Silence stays silent.",
          .parameters = {{.name = "level_dbov",
                          .help = "The level, relative to a full-scale square wave.",
                          .min = -90,
                          .max = 0,
                          .default_value = -26}},
          .apply = apply_level,
          .streams = true};
}

}  // namespace badline::detail
