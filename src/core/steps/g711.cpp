#include "base/cache.hpp"
#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"
#include "dsp/filter_design.hpp"
#include "dsp/filters.hpp"

namespace badline::detail {
namespace {

/// Band-limits 8 kHz audio as a telephone channel does, with no delay: flat from 300 to 3400 Hz,
/// and over 25 dB down at 60 Hz.
std::unique_ptr<Kernel> make_phone_line_filter() {
  static auto& by_width = *new Cache<std::size_t, Polyphase>(std::size_t{1} << 20);
  return make_direct_filter(by_width.get(polyphase_lanes(), [] {
    constexpr double rate = 8000;
    return Polyphase(band_taps({60 / rate, 300 / rate, 3400 / rate, 3800 / rate, 36}));
  }));
}

void apply_g711(StepContext& step) {
  const G711Law law = step.text("law") == "mu" ? G711Law::mu : G711Law::a;
  if (step.flag("filter")) step.run(make_phone_line_filter, 8000);
  if (step.has("loss") || step.has("jitter")) return transmit(step, make_g711(law));
  make_headroom(step, 8000);
  step.run([law] { return make_g711_circuit(law); }, 8000);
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
