#include <algorithm>

#include "codecs/transmit.hpp"
#include "dsp/suppressor.hpp"

namespace badline::detail {
namespace {

Value::List denoise_strengths() { return {"low", "moderate", "high", "very_high"}; }

void apply_denoise(StepContext& step) {
  const Value::List strengths = denoise_strengths();
  const auto strength =
      std::ranges::find(strengths, step.values().at("strength")) - strengths.begin();
  const int rate = suppressor_rate_for(step.sample_rate());
  make_headroom(step, rate);
  const std::span<const float> heard = step.view(rate);
  step.run(
      [&] {
        auto suppressor = make_suppressor(rate, static_cast<int>(strength));
        warm_up(*suppressor, heard);
        return suppressor;
      },
      rate);
}

}  // namespace

StepType denoise_step() {
  return {.name = "denoise",
          .summary = "WebRTC's noise suppressor, as browsers and calling apps run it.",
          .parameters = {{.name = "strength",
                          .help = "Steady noise falls by up to 6, 12, 18 or 21 dB.",
                          .kind = Parameter::Kind::text,
                          .allowed = denoise_strengths(),
                          .default_value = "moderate"}},
          .apply = apply_denoise,
          .streams = true};
}

}  // namespace badline::detail
