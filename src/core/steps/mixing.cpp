#include "steps/mixing.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "dsp/convolve.hpp"
#include "dsp/levels.hpp"
#include "dsp/standard_filters.hpp"
#include "dsp/vector_math.hpp"
#include "steps/room.hpp"

namespace badline::detail {
namespace {

bool is_weighted(const StepContext& step) {
  return step.has("snr_weighting") && step.text("snr_weighting") != "none";
}

bool is_in_room(const StepContext& step) { return step.has("in_room") && step.flag("in_room"); }

/// The samples as the step's SNR hears them. `filtered` holds them if they differ.
std::span<const float> weighted(const StepContext& step, std::span<const float> samples,
                                std::vector<float>& filtered) {
  if (!is_weighted(step)) return samples;
  const auto filter = standard_filter(step.text("snr_weighting"), step.sample_rate());
  filtered.assign(samples.begin(), samples.end());
  remove_offset(filtered);  // At the clip's ends it would be a click.
  return filtered = convolved(filtered, filter->taps, filter->taps.size() / 2);
}

}  // namespace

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
  own.push_back({.name = "snr_weighting",
                 .help = "Measures both through an A-weighting, or from 300 to 3400 Hz.",
                 .kind = Parameter::Kind::text,
                 .allowed = {"none", "a", "telephone"},
                 .optional = true});
  return own;
}

Parameter in_room_parameter() {
  return {.name = "in_room",
          .help = "Plays it from a drawn place in the clip's `room`, if one has run.",
          .kind = Parameter::Kind::flag,
          .optional = true};
}

void check_in_room(const StepSetup& setup) {
  if (setup.may_be("in_room", true) && !setup.is_replay() && !setup.may_follow("room")) {
    fail("in_room needs a room step before this one");
  }
}

bool mixes_plainly(const StepContext& step) { return !is_weighted(step) && !is_in_room(step); }

float gain_for_snr(StepContext& step, double added_energy) {
  std::vector<float> filtered;
  const std::span<const float> samples = weighted(step, step.samples(), filtered);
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

void add_burst(StepContext& step, std::size_t start, std::span<float> sound, float gain,
               std::size_t fade) {
  fade = std::min(fade, sound.size() / 2);
  for (std::size_t i = 0; i < fade; ++i) {
    const float weight = static_cast<float>(i + 1) / static_cast<float>(fade + 1);
    sound[i] *= weight;
    sound[sound.size() - 1 - i] *= weight;
  }
  std::vector<float> filtered;
  const double power = mean_power(weighted(step, sound, filtered));
  if (power == 0) return;
  const std::span<float> samples = step.samples();
  add_scaled(samples.subspan(start), sound.first(std::min(sound.size(), samples.size() - start)),
             static_cast<float>(gain / std::sqrt(power)));
}

void mix_at_snr(StepContext& step, std::span<float> added) {
  if (is_in_room(step)) place_in_room(step, added);
  std::vector<float> filtered;
  const float gain = gain_for_snr(step, sum_of_squares(weighted(step, added, filtered)));
  add_scaled(step.samples(), added, gain);
}

}  // namespace badline::detail
