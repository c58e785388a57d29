#include <algorithm>
#include <cmath>

#include "badline/step.hpp"
#include "dsp/silence.hpp"

namespace badline::detail {
namespace {

void apply_shift(StepContext& step) {
  const std::span<const float> samples = step.view();
  const double rate = step.sample_rate();
  const std::ptrdiff_t by = std::lround(step.number("shift_ms") * rate / 1000);
  constexpr double margin_s = 0.03;  // `tempo` can leave a sound this far from its mapped time.
  const auto [start_s, end_s] = step.speech_s();
  const double quiet = by > 0 ? static_cast<double>(samples.size()) - (end_s + margin_s) * rate
                              : (start_s - margin_s) * rate;
  const std::ptrdiff_t cut = std::clamp<std::ptrdiff_t>(
      std::lround(quiet), 0, std::min(std::abs(by), std::ssize(samples)));
  const auto kept = by > 0 ? samples.first(samples.size() - cut) : samples.subspan(cut);
  step.replace(among_silence(kept, std::max<std::ptrdiff_t>(by, 0), kept.size() + std::abs(by)));
  step.record_time_map(1, static_cast<double>(by > 0 ? by : -cut) / rate);
}

}  // namespace

StepType shift_step() {
  return {
      .name = "shift",
      .summary = "Adds silence at one end, and cuts as much from the other, short of the speech.",
      .parameters = {{.name = "shift_ms",
                      .help = "Above 0 is later. The clip grows by what cannot be cut.",
                      .min = -10000,
                      .max = 10000}},
      .apply = apply_shift};
}

}  // namespace badline::detail
