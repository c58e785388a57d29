#include "steps/mixing.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {

std::vector<Parameter> with_snr(std::vector<Parameter> own) {
  own.push_back({.name = "snr_db",
                 .help = "The clip's power over that of what is added.",
                 .min = -60,
                 .max = 120});
  own.push_back({.name = "snr_reference",
                 .help = "The clip's mean power, or its P.56 active speech level.",
                 .kind = Parameter::Kind::text,
                 .allowed = {"mean", "active"},
                 .default_value = "mean"});
  return own;
}

float gain_for_snr(StepContext& step, double added_energy) {
  const std::vector<float>& samples = step.samples();
  const double power = step.text("snr_reference") == "active"
                           ? measure_active_speech(samples, step.sample_rate()).power
                           : signal_power(samples);
  if (power == 0 || added_energy == 0) {
    step.forget("gain_db");  // A replayed trace may hold one from other audio.
    step.record("skipped", "the clip is silent");
    return 0;
  }
  const double added_power = added_energy / static_cast<double>(samples.size());
  const double gain = std::sqrt(power / added_power / db_to_power(step.number("snr_db")));
  step.record("gain_db", amplitude_to_db(gain));
  return static_cast<float>(gain);
}

float gain_for_unit_power(StepContext& step) {
  return gain_for_snr(step, static_cast<double>(step.samples().size()));
}

void add_burst(std::span<float> samples, std::size_t start, std::span<float> sound, float gain,
               std::size_t fade) {
  fade = std::min(fade, sound.size() / 2);
  for (std::size_t i = 0; i < fade; ++i) {
    const float weight = static_cast<float>(i + 1) / static_cast<float>(fade + 1);
    sound[i] *= weight;
    sound[sound.size() - 1 - i] *= weight;
  }
  const double power = mean_power(sound);
  if (power == 0) return;
  add_scaled(samples.subspan(start), sound.first(std::min(sound.size(), samples.size() - start)),
             static_cast<float>(gain / std::sqrt(power)));
}

void mix_at_snr(StepContext& step, std::span<const float> added) {
  add_scaled(step.samples(), added, gain_for_snr(step, sum_of_squares(added)));
}

}  // namespace badline::detail
