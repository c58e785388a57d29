#include <algorithm>
#include <cmath>

#include "badline/step.hpp"

namespace badline::detail {
namespace {

void apply_shift(StepContext& step) {
  std::vector<float>& samples = step.samples();
  const std::ptrdiff_t by = std::lround(step.number("shift_ms") * step.sample_rate() / 1000);
  const std::ptrdiff_t cut = std::min(std::abs(by), std::ssize(samples));
  if (by > 0) {
    std::copy_backward(samples.begin(), samples.end() - cut, samples.end());
    std::fill_n(samples.begin(), cut, 0.0F);
  } else if (by < 0) {
    std::fill_n(std::copy(samples.begin() + cut, samples.end(), samples.begin()), cut, 0.0F);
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
