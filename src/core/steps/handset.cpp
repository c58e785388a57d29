#include "dsp/standard_filters.hpp"
#include "steps/effects.hpp"
#include "steps/excerpt.hpp"
#include "steps/reverb.hpp"

namespace badline::detail {
namespace {

void draw_handset(DrawContext& step) {
  if (step.text("response") == "bank") return draw_measured_response(step);
  step.forget("bank");
}

void apply_handset(StepContext& step) {
  if (step.text("response") == "bank") return apply_measured_response(step);
  const auto filter = standard_filter(step.text("response"), step.sample_rate());
  convolve(step, filter->taps, filter->taps.size() / 2);
}

}  // namespace

StepType handset_step() {
  return {.name = "handset",
          .summary = "A handset's sending response by the ITU, or a measured device's.",
          .parameters = {{.name = "response",
                          .help = "The ITU's have 0 dB at 1 kHz. A microphone or loudspeaker from "
                                  "the rirs bank keeps the level.",
                          .kind = Parameter::Kind::text,
                          .allowed = {"irs", "modified_irs", "msin", "p341", "bank"},
                          .default_value = "modified_irs"},
                         bank_parameter("rirs")},
          .check = [](const StepSetup& setup) { check_measured_response(setup, "response"); },
          .draw = draw_handset,
          .apply = apply_handset,
          .streams = true};
}

}  // namespace badline::detail
