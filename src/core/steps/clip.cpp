#include "badline/step.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {

StepType clip_step() {
  return {.name = "clip",
          .summary = "Cuts off the peaks, as an overloaded input does.",
          .parameters = {{.name = "threshold_db",
                          .help = "Where samples are cut off, relative to full scale.",
                          .min = -120,
                          .max = 0}},
          .apply =
              [](StepContext& step) {
                const auto limit = static_cast<float>(db_to_amplitude(step.number("threshold_db")));
                step.run([limit](std::span<float> samples) { clamp(samples, limit); });
              },
          .streams = true};
}

}  // namespace badline::detail
