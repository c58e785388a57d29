#include <algorithm>
#include <cmath>

#include "badline/step.hpp"

namespace badline::detail {
namespace {

void apply_shift(StepContext& step) {
  std::vector<float>& samples = step.samples();
  const std::ptrdiff_t by = std::lround(step.number("shift_ms") * step.sample_rate() / 1000);
  if (by > 0) {
    std::fill(samples.begin(), std::shift_right(samples.begin(), samples.end(), by), 0.0F);
  } else {
    std::fill(std::shift_left(samples.begin(), samples.end(), -by), samples.end(), 0.0F);
  }
  step.record_time_map(1, static_cast<double>(by) / step.sample_rate());
}

}  // namespace

StepType shift_step() {
  return {.name = "shift",
          .summary = "Moves the sound within the clip's length. What passes an end is cut off.",
          .parameters = {{.name = "shift_ms",
                          .help = "Above 0 is later. To cut nothing off, pad first.",
                          .min = -10000,
                          .max = 10000}},
          .apply = apply_shift};
}

}  // namespace badline::detail
