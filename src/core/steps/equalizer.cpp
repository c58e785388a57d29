#include <cmath>

#include "badline/step.hpp"
#include "base/fail.hpp"
#include "dsp/convolve.hpp"
#include "dsp/octave_filter.hpp"

namespace badline::detail {
namespace {

constexpr double equalizer_limit_db = 24;

void draw_equalizer(DrawContext& step) {
  const double most = step.number("max_gain_db");
  Value::List gains_db(octave_bands(step.sample_rate()));
  for (Value& gain_db : gains_db)
    gain_db = std::trunc(100 * step.random().uniform(-most, most)) / 100;
  step.record("gains_db", std::move(gains_db));
}

void apply_equalizer(StepContext& step) {
  std::vector<double> gains_db;
  for (const Value& gain_db : step.values().at("gains_db").list()) {
    gains_db.push_back(gain_db.number());
    if (std::abs(gains_db.back()) > equalizer_limit_db) {
      fail("gains_db holds {}, and the limit is {}", gains_db.back(), equalizer_limit_db);
    }
  }
  if (gains_db.empty()) fail("gains_db is empty");
  const std::vector<float> taps = octave_filter(gains_db, step.sample_rate());
  step.replace(convolved(step.view(), taps, taps.size() / 2));
}

}  // namespace

StepType equalizer_step() {
  return {
      .name = "equalizer",
      .summary = "Colours the clip as a handset does: a drawn gain for each octave from 250 Hz.",
      .parameters = {{.name = "max_gain_db",
                      .help = "Each octave's gain is drawn between this cut and this boost.",
                      .min = 0,
                      .max = equalizer_limit_db,
                      .default_value = 6}},
      .draw = draw_equalizer,
      .apply = apply_equalizer};
}

}  // namespace badline::detail
