#include <cmath>

#include "badline/step.hpp"
#include "dsp/resample.hpp"

namespace badline::detail {
namespace {

void apply_speed(StepContext& step) {
  // Playing faster is resampling from a higher rate than the clip really has.
  constexpr std::int64_t unit = 1'000'000'000;
  const std::int64_t played = std::llround(step.number("factor") * unit);
  if (played == unit) return;
  const std::span<const float> samples = step.view();
  step.replace(resample(samples, played, unit, resampled_size(samples.size(), played, unit)));
  step.record_time_map(1 / step.number("factor"));
}

}  // namespace

StepType speed_step() {
  return {.name = "speed",
          .summary = "Plays the clip faster or slower, which shifts its pitch too.",
          .parameters = {{.name = "factor",
                          .help = "Above 1 is faster and shorter. Ranges draw on a grid of 0.01.",
                          .min = 0.25,
                          .max = 4,
                          .steps_per_unit = 100}},
          .apply = apply_speed,
          .duration_after = [](const Value& values, double seconds) {
            return seconds / values.at("factor").number();
          }};
}

}  // namespace badline::detail
