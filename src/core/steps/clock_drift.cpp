#include "badline/step.hpp"
#include "dsp/drift.hpp"

namespace badline::detail {
namespace {

void apply_clock_drift(StepContext& step) {
  const double drift = step.number("ppm") * 1e-6;
  if (drift == 0) return;
  step.record_time_map(1 / (1 + drift));
  if (step.is_live()) return step.append(drifting_link(drift, step.sample_rate()));
  step.replace(resample_with_drift(step.view(), drift));
}

}  // namespace

StepType clock_drift_step() {
  return {.name = "clock_drift",
          .summary = "Plays the clip on a clock that is a little off, which changes its length.",
          .parameters = {{.name = "ppm",
                          .help = "Parts per million. Above 0 is faster and shorter.",
                          .min = -1000,
                          .max = 1000}},
          .apply = apply_clock_drift,
          .streams = true};
}

}  // namespace badline::detail
