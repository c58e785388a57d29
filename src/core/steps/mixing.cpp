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

class Backdrop : public Kernel {
 public:
  Backdrop(std::unique_ptr<Sound> sound, float gain) : player_(std::move(sound)), gain_(gain) {}
  void process(std::span<float> samples) override { player_.add_to(samples, gain_); }

 private:
  Player player_;
  float gain_;
};

void mix_into_stream(StepContext& step, SoundFactory make, std::size_t measured) {
  if (is_in_room(step)) make = placed_in_room(step, std::move(make));
  Player player(make());
  std::vector<float> part;
  std::vector<float> filtered;
  double energy = 0;
  for (std::size_t left = measured; left > 0; left -= part.size()) {
    part.resize(std::min<std::size_t>(left, 1 << 17));
    player.fill(part);
    energy += sum_of_squares(weighted(step, part, filtered));
  }
  const double share = static_cast<double>(step.view().size()) / static_cast<double>(measured);
  const float gain = gain_for_snr(step, energy * share);
  step.run([&] { return std::make_unique<Backdrop>(make(), gain); });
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
  const std::span<const float> samples = weighted(step, step.view(), filtered);
  // A stream's mean power is not known until it ends.
  const double power = step.is_live() || step.text("snr_reference") == "active"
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
  return gain_for_snr(step, static_cast<double>(step.view().size()));
}

Burst::Burst(const StepContext& step, std::vector<float> made, float level, std::size_t fade)
    : sound(std::move(made)) {
  fade = std::min(fade, sound.size() / 2);
  for (std::size_t i = 0; i < fade; ++i) {
    const float weight = static_cast<float>(i + 1) / static_cast<float>(fade + 1);
    sound[i] *= weight;
    sound[sound.size() - 1 - i] *= weight;
  }
  std::vector<float> filtered;
  const double power = mean_power(weighted(step, sound, filtered));
  if (power == 0) sound.clear();
  if (power > 0) gain = static_cast<float>(level / std::sqrt(power));
}

void Burst::add_to(std::span<float> samples, std::ptrdiff_t start) const {
  const std::ptrdiff_t from = std::max<std::ptrdiff_t>(start, 0);
  const std::ptrdiff_t to = std::min(start + std::ssize(sound), std::ssize(samples));
  if (from >= to) return;
  add_scaled(samples.subspan(from), std::span(sound).subspan(from - start, to - from), gain);
}

void mix_at_snr(StepContext& step, std::span<float> added) {
  if (is_in_room(step)) place_in_room(step, added);
  std::vector<float> filtered;
  const float gain = gain_for_snr(step, sum_of_squares(weighted(step, added, filtered)));
  add_scaled(step.samples(), added, gain);
}

void mix_at_snr(StepContext& step, const SoundFactory& make, std::size_t measured) {
  if (step.is_live()) return mix_into_stream(step, make, measured);
  // With two clip-sized buffers freed at once, glibc gives their pages back, and faulting them in
  // again costs three times the step. So each thread keeps one for clips of up to a minute or so.
  constexpr std::size_t kept_size = 1 << 20;
  thread_local AlignedFloats kept(kept_size);
  const std::size_t size = step.samples().size();
  AlignedFloats own(size > kept_size ? size : 0);
  const std::span<float> sound = (size > kept_size ? own : kept).span().first(size);
  Player(make()).fill(sound);
  mix_at_snr(step, sound);
}

}  // namespace badline::detail
