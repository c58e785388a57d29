#include <cmath>

#include "badline/step.hpp"
#include "dsp/resample.hpp"
#include "dsp/stretch.hpp"

namespace badline::detail {
namespace {

struct PitchRatio {
  std::int64_t higher;
  std::int64_t lower;
};

/// The simplest ratio within a cent whose filter has a whole number of vectors of phases.
PitchRatio pitch_ratio(double semitones) {
  constexpr double cent = 0.000578;
  const double exact = std::exp2(semitones / 12);
  for (std::int64_t lower = 16;; lower += 16) {
    const double higher = exact * static_cast<double>(lower);
    if (std::abs(std::round(higher) - higher) < cent * higher) return {std::llround(higher), lower};
  }
}

void apply_pitch(StepContext& step) {
  const auto [higher, lower] = pitch_ratio(step.number("semitones"));
  if (higher == lower) return;
  // The clip is made longer at its own pitch, and then played faster to fit its old length.
  if (step.is_live()) {
    const auto longer = [up = higher, down = lower](std::size_t& length) {
      return resampled_size(length, down, up);
    };
    step.append({stretching_stage(step.sample_rate(), higher, lower), step.sample_rate(), longer});
    return step.append({resampling_stage(higher, lower), step.sample_rate()});
  }
  const std::span<const float> samples = step.view();
  const std::vector<float> stretched =
      stretch(samples, step.sample_rate(), static_cast<double>(lower) / static_cast<double>(higher),
              resampled_size(samples.size(), lower, higher));
  step.replace(resample(stretched, higher, lower, samples.size()));
}

}  // namespace

StepType pitch_step() {
  return {.name = "pitch",
          .summary = "Raises or lowers the voice, formants too, and keeps its timing.",
          .parameters = {{.name = "semitones",
                          .help = "Above 0 is higher. Ranges draw on a grid of 0.1.",
                          .min = -12,
                          .max = 12,
                          .steps_per_unit = 10}},
          .check = [](const StepSetup&) { require_soundtouch(); },
          .apply = apply_pitch,
          .streams = true};
}

}  // namespace badline::detail
