#include <cmath>

#include "badline/step.hpp"
#include "dsp/stretch.hpp"

namespace badline::detail {
namespace {

void apply_tempo(StepContext& step) {
  const double factor = step.number("factor");
  if (factor == 1) return;
  const std::span<const float> samples = step.view();
  const std::size_t size = std::llround(static_cast<double>(samples.size()) / factor);
  step.replace(stretch(samples, step.sample_rate(), factor, size));
  step.record_time_map(1 / factor);
}

}  // namespace

StepType tempo_step() {
  return {.name = "tempo",
          .summary = "Makes the speech faster or slower at the same pitch, with SoundTouch.",
          .parameters =
              {{.name = "factor", .help = "Above 1 is faster and shorter.", .min = 0.5, .max = 2}},
          .check = [](const StepSetup&) { require_soundtouch(); },
          .apply = apply_tempo,
          .duration_after = [](const Value& values,
                               double seconds) { return seconds / values.at("factor").number(); }};
}

}  // namespace badline::detail
