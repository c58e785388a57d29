#include <algorithm>
#include <cmath>

#include "badline/step.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

/// An offset holds the gain down in pauses, so it counts against the quietest stretch.
void remove_offset_of_pauses(std::span<float> samples, std::size_t stretch, double floor) {
  const double mean = mean_of(samples);
  if (!offset_counts(mean, floor)) return;
  double least = mean_power(samples);
  for (std::size_t start = 0; start + stretch <= samples.size(); start += stretch) {
    least = std::min(least, mean_power(samples.subspan(start, stretch)));
  }
  if (offset_counts(mean, least)) subtract(samples, mean);
}

// The gain is set every 10 ms, and moves in a straight line between. It follows the power of the
// last 20 ms, which hold at least one period of any voice.
void apply_agc(StepContext& step) {
  const std::span<float> samples = step.samples();
  const std::size_t block = step.sample_rate() / 100;
  const double attack = 1 - std::exp(-10 / step.number("attack_ms"));
  const double release = 1 - std::exp(-10 / step.number("release_ms"));
  const double target = db_to_power(step.number("target_dbov"));
  const double quietest = target / db_to_power(step.number("max_gain_db"));
  remove_offset_of_pauses(samples, 10 * block, quietest);

  std::vector<float> ramp(block);
  for (std::size_t i = 0; i < block; ++i) ramp[i] = static_cast<float>(i + 1) / block;
  std::vector<float> gains(block);
  // The call was under way before the clip began, so the control starts out settled.
  double level = std::max(mean_power(samples), quietest);
  double last_power = level;
  auto gain = static_cast<float>(std::sqrt(target / level));
  float lowest = gain;
  float highest = gain;
  for (std::size_t start = 0; start < samples.size(); start += block) {
    const auto part = samples.subspan(start, std::min(block, samples.size() - start));
    const double power = mean_power(part);
    const double heard = (power + last_power) / 2;
    last_power = power;
    level = std::max(level + (heard > level ? attack : release) * (heard - level), quietest);
    const auto next_gain = static_cast<float>(std::sqrt(target / level));
    std::ranges::fill(gains, gain);
    add_scaled(gains, ramp, next_gain - gain);
    multiply(part, gains.data());
    gain = next_gain;
    lowest = std::min(lowest, gain);
    highest = std::max(highest, gain);
  }
  step.record("lowest_gain_db", amplitude_to_db(lowest));
  step.record("highest_gain_db", amplitude_to_db(highest));
}

}  // namespace

StepType agc_step() {
  return {.name = "agc",
          .summary = "Automatic gain control: evens out the level, and lifts the noise in pauses.",
          .parameters = {{.name = "target_dbov",
                          .help = "The level that a steady sound is brought to.",
                          .min = -60,
                          .max = 0,
                          .default_value = -20},
                         {.name = "max_gain_db",
                          .help = "The most that quiet sound is lifted.",
                          .min = 0,
                          .max = 60,
                          .default_value = 20},
                         {.name = "attack_ms",
                          .help = "The time constant with which it follows a rise in power.",
                          .min = 1,
                          .max = 10000,
                          .default_value = 20},
                         {.name = "release_ms",
                          .help = "The time constant with which it follows a fall.",
                          .min = 1,
                          .max = 60000,
                          .default_value = 400}},
          .apply = apply_agc};
}

}  // namespace badline::detail
