#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "dsp/curve_filter.hpp"
#include "dsp/octave_filter.hpp"
#include "steps/effects.hpp"

namespace badline::detail {
namespace {

constexpr double equalizer_limit_db = 24;

void draw_equalizer(DrawContext& step) {
  if (!step.has("max_gain_db")) {
    if (step.has("curve")) return;
    step.record("max_gain_db", 6.0);
  }
  const double most = step.number("max_gain_db");
  Value::List gains_db(octave_bands(step.sample_rate()));
  for (Value& gain_db : gains_db)
    gain_db = std::trunc(100 * step.random().uniform(-most, most)) / 100;
  step.record("gains_db", std::move(gains_db));
}

std::vector<float> taps_of_octaves(const StepContext& step) {
  std::vector<double> gains_db;
  for (const Value& gain_db : step.values().at("gains_db").list()) {
    gains_db.push_back(gain_db.number());
    if (std::abs(gains_db.back()) > equalizer_limit_db) {
      fail("gains_db holds {}, and the limit is {}", gains_db.back(), equalizer_limit_db);
    }
  }
  if (gains_db.empty()) fail("gains_db is empty");
  return octave_filter(gains_db, step.sample_rate());
}

std::vector<float> taps_of_curve(const StepContext& step) {
  std::vector<CurvePoint> curve;
  for (const auto& [hz, gain_db] : step.values().at("curve").map()) {
    curve.push_back({parse_number(hz).value_or(0), gain_db.number()});
  }
  const auto gain_db = [&](double hz) {
    return read_curve(
        curve, hz, [](double from, double to, double share) { return std::lerp(from, to, share); });
  };
  return windowed_filter(gain_db, 128, step.sample_rate());
}

void apply_equalizer(StepContext& step) {
  const auto filter = [&](const std::vector<float>& taps) {
    convolve(step, taps, taps.size() / 2);
  };
  if (step.has("curve")) filter(taps_of_curve(step));
  if (step.has("gains_db") || !step.has("curve")) filter(taps_of_octaves(step));
}

}  // namespace

StepType equalizer_step() {
  return {
      .name = "equalizer",
      .summary = "Colours the clip by a curve, or by a drawn gain for each octave from 250 Hz.",
      .parameters = {{.name = "max_gain_db",
                      .help = "Each octave's gain is drawn between this cut and this boost. "
                              "It is 6 if there is no curve.",
                      .min = 0,
                      .max = equalizer_limit_db,
                      .optional = true},
                     {.name = "curve",
                      .help =
                          "Gains in dB, joined by lines over octaves, and level beyond the ends.",
                      .kind = Parameter::Kind::curve,
                      .optional = true,
                      .members = {{.name = "gain_db", .min = -100, .max = 40}}}},
      .draw = draw_equalizer,
      .apply = apply_equalizer,
      .streams = true};
}

}  // namespace badline::detail
