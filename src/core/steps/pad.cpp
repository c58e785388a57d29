#include <cmath>

#include "badline/step.hpp"
#include "dsp/silence.hpp"

namespace badline::detail {
namespace {

void apply_pad(StepContext& step) {
  const std::size_t before = std::lround(step.number("before_s") * step.sample_rate());
  const std::size_t after = std::lround(step.number("after_s") * step.sample_rate());
  const std::span<const float> samples = step.view();
  step.replace(among_silence(samples, before, before + samples.size() + after));
  step.record_time_map(1, static_cast<double>(before) / step.sample_rate());
}

}  // namespace

StepType pad_step() {
  return {.name = "pad",
          .summary = "Makes the clip longer with silence, which later steps may fill.",
          .parameters = {{.name = "before_s",
                          .help = "The silence before the clip.",
                          .min = 0,
                          .max = 600,
                          .default_value = 0},
                         {.name = "after_s",
                          .help = "The silence after it.",
                          .min = 0,
                          .max = 600,
                          .default_value = 0}},
          .apply = apply_pad,
          .duration_after = [](const Value& values, double seconds) {
            return values.at("before_s").number() + seconds + values.at("after_s").number();
          }};
}

}  // namespace badline::detail
