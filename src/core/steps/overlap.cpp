#include "steps/event.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

double viewed_s(StepContext& step) {
  return static_cast<double>(step.view().size()) / step.sample_rate();
}

void draw_overlap(DrawContext& step) {
  const double talk_s = step.number("share") * viewed_s(step);
  if (step.is_live()) {
    return draw_event_pool(step, talk_s, [&](std::size_t count, const ExcerptTaker& take) {
      draw_other_talkers(step, count, take);
    });
  }
  const double place = step.random().uniform();
  std::optional<Excerpt> talker;
  draw_other_talkers(step, 1, [&](const Excerpt& drawn) { talker = drawn; });
  step.record(draw_event(step, talker.value(), talk_s, place));
}

void apply_overlap(StepContext& step) {
  const float gain = gain_for_unit_power(step);
  const Bank& bank = step.bank("speech");
  if (!step.is_live()) return add_event(step, bank, step.values(), gain);
  add_events_for_ever(step, bank, step.number("share") * viewed_s(step), viewed_s(step), gain);
}

}  // namespace

StepType overlap_step() {
  return {.name = "overlap",
          .summary = "Adds one other talker over part of the clip; the SNR is of that talk.",
          .parameters = with_snr({{.name = "share",
                                   .help = "How much of the clip is talked over.",
                                   .min = 0,
                                   .max = 1,
                                   .default_value = 0.3},
                                  bank_parameter("speech")}),
          .check = [](const StepSetup& setup) { setup.needs_bank("speech"); },
          .draw = draw_overlap,
          .apply = apply_overlap,
          .streams = true};
}

}  // namespace badline::detail
