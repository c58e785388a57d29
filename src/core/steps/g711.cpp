#include "codecs/g711.hpp"

#include "codecs/transmit.hpp"
#include "dsp/line_filter.hpp"

namespace badline::detail {
namespace {

void apply_g711(StepContext& step) {
  if (step.flag("filter")) filter_as_phone_line(step.samples_at(8000));
  transmit(step, *make_g711(step.text("law") == "mu" ? G711Law::mu : G711Law::a));
}

}  // namespace

StepType g711_step() {
  return with_network({.name = "g711",
                       .summary = "A phone line: 8 kHz, companded exactly as the ITU's reference.",
                       .parameters = {{.name = "law",
                                       .help = "The companding law.",
                                       .kind = Parameter::Kind::text,
                                       .allowed = {"mu", "a"},
                                       .default_value = "mu"},
                                      {.name = "filter",
                                       .help = "Keep only the band from 300 to 3400 Hz.",
                                       .kind = Parameter::Kind::flag,
                                       .default_value = true}},
                       .apply = apply_g711});
}

}  // namespace badline::detail
