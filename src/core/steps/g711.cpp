#include <algorithm>

#include "base/cache.hpp"
#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"
#include "dsp/filter_design.hpp"
#include "dsp/polyphase.hpp"

namespace badline::detail {
namespace {

/// Band-limits 8 kHz audio as a telephone channel does, with no delay: flat from 300 to 3400 Hz,
/// and over 25 dB down at 60 Hz.
void filter_as_phone_line(std::span<float> samples) {
  static auto& by_width = *new Cache<std::size_t, Polyphase>(std::size_t{1} << 20);
  const auto filter = by_width.get(polyphase_lanes(), [] {
    constexpr double rate = 8000;
    return Polyphase(band_taps({60 / rate, 300 / rate, 3400 / rate, 3800 / rate, 36}));
  });
  AlignedFloats filtered(samples.size());
  filter->apply(zero_padded(samples), filtered.span());
  std::ranges::copy(filtered.span(), samples.begin());
}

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
