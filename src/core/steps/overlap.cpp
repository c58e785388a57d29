#include "steps/event.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

void draw_overlap(DrawContext& step) {
  const double place = step.random().uniform();
  const Excerpt talker = draw_other_talkers(step, 1)[0];
  const double clip_s = static_cast<double>(step.samples().size()) / step.sample_rate();
  for (auto& [name, value] : draw_event(step, talker, step.number("share") * clip_s, place)) {
    step.record(name, std::move(value));
  }
}

void apply_overlap(StepContext& step) {
  const float gain = gain_for_unit_power(step);
  add_event(step, step.bank("speech"), step.values(), gain);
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
          .apply = apply_overlap};
}

}  // namespace badline::detail
