#include <algorithm>

#include "badline/step.hpp"
#include "dsp/levels.hpp"
#include "dsp/suppressor.hpp"

namespace badline::detail {
namespace {

Value::List denoise_strengths() { return {"low", "moderate", "high", "very_high"}; }

void apply_denoise(StepContext& step) {
  const Value::List strengths = denoise_strengths();
  const auto strength =
      std::ranges::find(strengths, step.values().at("strength")) - strengths.begin();
  const int rate = suppressor_rate_for(step.sample_rate());
  const std::span<float> samples = step.samples_at(rate);
  if (const double gain_db = fit_full_scale(samples); gain_db != 0) {
    step.record("headroom_gain_db", gain_db);
  }
  const auto suppressor = make_suppressor(rate, static_cast<int>(strength));
  warm_up(*suppressor, samples);
  run_aligned(*suppressor, samples);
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
          .apply = apply_denoise};
}

}  // namespace badline::detail
