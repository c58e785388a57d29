#include "steps/reverb.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "dsp/convolve.hpp"
#include "dsp/levels.hpp"
#include "dsp/room.hpp"
#include "dsp/vector_math.hpp"
#include "steps/effects.hpp"
#include "steps/excerpt.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t longest_room_s = 60;

/// The recording and the channel that the step's values name.
std::vector<float> measured_room(const StepContext& step) {
  const Bank& bank = step.bank("rirs");
  const std::size_t index = recall_recording(bank, step.values());
  const int rate = step.sample_rate();
  const std::size_t length = bank.length(index, rate);
  if (length > longest_room_s * rate) return {};
  return bank.read(index, rate, 0, length,
                   step.has("channel") ? std::optional(step.integer("channel")) : std::nullopt);
}

void check_reverb(const StepSetup& setup) {
  check_measured_response(setup, "source");
  if (setup.may_be("source", "synthetic")) {
    if (!setup.has("rt60_s")) fail("give rt60_s, or source: bank for a measured room");
  } else if (setup.has("rt60_s") || setup.has("drr_db")) {
    fail("a measured room has its own rt60_s and drr_db; leave them out with source: bank");
  }
}

void draw_reverb(DrawContext& step) {
  if (step.text("source") == "synthetic") {
    step.forget("bank");
    if (!step.has("drr_db")) step.record("drr_db", 0.0);
    return;
  }
  step.forget("rt60_s");
  step.forget("drr_db");
  draw_measured_response(step);
}

void apply_reverb(StepContext& step) {
  if (step.text("source") == "bank") return apply_measured_response(step);
  reverberate(step,
              synthetic_room(step.number("rt60_s"), step.number("drr_db"), step.sample_rate(),
                             step.random()),
              0);
}

}  // namespace

void check_measured_response(const StepSetup& setup, std::string_view parameter) {
  if (setup.may_be(parameter, "bank")) return setup.needs_bank("rirs");
  if (setup.has("bank")) fail("bank has no effect without {}: bank", parameter);
}

void draw_measured_response(DrawContext& step) {
  const Bank& bank = step.bank("rirs");
  BankShuffle shuffle(bank, step);
  Value::List passed_over;
  while (const auto index = shuffle.next()) {
    step.record("file", bank.id(*index));
    // The mean of several microphones is a comb filter that none of them heard. One may be dead.
    step.forget("channel");
    const int channels = bank.channels(*index);
    const int first = channels > 1 ? step.random().below(channels) : 0;
    for (int tried = 0; tried < channels; ++tried) {
      if (channels > 1) step.record("channel", (first + tried) % channels);
      if (!is_room_response(measured_room(step), step.sample_rate())) continue;
      if (!passed_over.empty()) step.record("not_rooms", std::move(passed_over));
      return;
    }
    passed_over.emplace_back(bank.id(*index));
  }
  fail<AudioError>("no recording in the rirs bank is a room response, which dies away within {} s",
                   longest_room_s);
}

void apply_measured_response(StepContext& step) {
  const int rate = step.sample_rate();
  std::vector<float> room = measured_room(step);
  if (peak(room) == 0)
    fail<AudioError>("the room '{}' is silent, or over {} s long", step.text("file"),
                     longest_room_s);
  const std::size_t direct = direct_path(room, rate);
  scale(room, 1 / room[direct]);
  // What a recording holds long before the direct path is noise, and would sound as a pre-echo.
  const std::size_t lead = std::min<std::size_t>(direct, rate / 400);
  reverberate(step, std::span(room).subspan(direct - lead), lead);
}

void reverberate(StepContext& step, std::span<const float> response, std::size_t lead) {
  // A room may make much of a small offset, at the cost of the speech's level. A lone click has a
  // mean too, which is no offset.
  const auto has_offset = [](std::span<const float> part) {
    return offset_counts(mean_of(part), mean_power(part));
  };
  const auto is_click = [](std::span<const float> part) {
    return std::abs(sum_of(part)) < 10 * peak(part);
  };
  const bool may_centre = !step.is_live() && !is_click(step.view());
  const bool centres = may_centre && has_offset(step.view());
  std::vector<float> samples;
  if (!centres) samples = convolved(step.view(), response, lead);
  if (centres || (may_centre && has_offset(samples))) {
    subtract(step.samples(), mean_of(step.samples()));
    samples = convolved(step.view(), response, lead);
  }
  const double dry = sum_of_squares(step.view());
  const double wet = sum_of_squares(samples);
  const float gain = wet > 0 ? static_cast<float>(std::sqrt(dry / wet)) : 1;
  if (step.is_live()) {
    std::vector<float> scaled(response.begin(), response.end());
    scale(scaled, gain);
    return convolve(step, scaled, lead);
  }
  scale(samples, gain);
  step.replace(std::move(samples));
}

StepType reverb_step() {
  return {.name = "reverb",
          .summary = "Puts the clip in a room, aligned on the direct path and at the same level.",
          .parameters = {{.name = "source",
                          .help = "A synthetic room, or a measured one from the rirs bank.",
                          .kind = Parameter::Kind::text,
                          .allowed = {"synthetic", "bank"},
                          .default_value = "synthetic"},
                         {.name = "rt60_s",
                          .help = "The time that a synthetic room takes to decay by 60 dB.",
                          .min = 0.05,
                          .max = 10,
                          .optional = true},
                         {.name = "drr_db",
                          .help = "A synthetic room's direct energy over the rest; 0 if left out.",
                          .min = -30,
                          .max = 60,
                          .optional = true},
                         bank_parameter("rirs")},
          .check = check_reverb,
          .draw = draw_reverb,
          .apply = apply_reverb,
          .streams = true};
}

}  // namespace badline::detail
