#include <algorithm>
#include <cmath>

#include "badline/step.hpp"
#include "base/heap.hpp"

namespace badline::detail {
namespace {

void apply_shift(StepContext& step) {
  const std::span<const float> samples = step.view();
  const std::ptrdiff_t by = std::lround(step.number("shift_ms") * step.sample_rate() / 1000);
  const std::size_t cut = std::min(std::abs(by), std::ssize(samples));
  const auto kept = by > 0 ? samples.first(samples.size() - cut) : samples.subspan(cut);
  step.replace(among_silence(kept, by > 0 ? cut : 0, samples.size()));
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
