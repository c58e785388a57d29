#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "dsp/convolve.hpp"
#include "dsp/room.hpp"
#include "dsp/vector_math.hpp"
#include "steps/excerpt.hpp"

namespace badline::detail {
namespace {

std::vector<float> measured_room(const Bank& bank, std::size_t index, int sample_rate) {
  constexpr std::size_t longest_s = 60;
  const std::size_t length = bank.length(index, sample_rate);
  if (length > longest_s * sample_rate) {
    fail<AudioError>("{}: over {} s, which is too long for a room response",
                     bank.clips()[index].path, longest_s);
  }
  return bank.read(index, sample_rate, 0, length);
}

void check_reverb(const StepSetup& setup) {
  if (setup.may_be("source", "bank")) setup.needs_bank("rirs");
  if (setup.may_be("source", "synthetic")) {
    if (!setup.has("rt60_s")) fail("give rt60_s, or source: bank for a measured room");
  } else if (setup.has("rt60_s") || setup.has("drr_db")) {
    fail("a measured room has its own rt60_s and drr_db; leave them out with source: bank");
  }
}

void draw_reverb(DrawContext& step) {
  if (step.text("source") == "synthetic") {
    if (!step.has("drr_db")) step.record("drr_db", 0.0);
    return;
  }
  step.forget("rt60_s");
  step.forget("drr_db");
  const Bank& bank = step.bank("rirs");
  BankShuffle shuffle(bank, step.random());
  while (const auto index = shuffle.next()) {
    if (peak(measured_room(bank, *index, step.sample_rate())) > 0) {
      return step.record("file", bank.clips()[*index].id);
    }
  }
  fail<AudioError>("every recording in the rirs bank is silent");
}

void apply_reverb(StepContext& step) {
  const int rate = step.sample_rate();
  std::vector<float> room;
  std::size_t direct = 0;
  if (step.text("source") == "synthetic") {
    room = synthetic_room(step.number("rt60_s"), step.number("drr_db"), rate, step.random());
  } else {
    room =
        measured_room(step.bank("rirs"), recall_recording(step.bank("rirs"), step.values()), rate);
    if (peak(room) == 0) fail<AudioError>("the room '{}' is silent", step.text("file"));
    direct = direct_path(room, rate);
    scale(room, 1 / room[direct]);
  }
  // What a recording holds long before the direct path is noise, and would sound as a pre-echo.
  const std::size_t lead = std::min<std::size_t>(direct, rate / 400);

  const std::span<const float> input = step.view();
  const double dry = sum_of_squares(input);
  std::vector<float> samples = convolved(input, std::span(room).subspan(direct - lead), lead);
  const double wet = sum_of_squares(samples);
  if (wet > 0) scale(samples, static_cast<float>(std::sqrt(dry / wet)));
  step.replace(std::move(samples));
}

}  // namespace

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
                          .optional = true}},
          .check = check_reverb,
          .draw = draw_reverb,
          .apply = apply_reverb};
}

}  // namespace badline::detail
