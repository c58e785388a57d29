#include <algorithm>

#include "base/fail.hpp"
#include "dsp/filter_design.hpp"
#include "steps/effects.hpp"

namespace badline::detail {
namespace {

void check_band_pass(const StepSetup& setup) {
  const double nyquist = setup.sample_rate() / 2.0;
  if (!setup.has("low_hz") && !setup.has("high_hz")) fail("give low_hz, high_hz or both");
  if (setup.has("high_hz") && setup.highest("high_hz") > nyquist) {
    fail("high_hz ({}) is above half the sample rate ({})", setup.highest("high_hz"), nyquist);
  }
  const double high = setup.has("high_hz") ? setup.lowest("high_hz") : nyquist;
  if (setup.has("low_hz") && setup.highest("low_hz") >= high) {
    fail("low_hz ({}) must be below the band's upper edge ({})", setup.highest("low_hz"), high);
  }
}

void apply_band_pass(StepContext& step) {
  const double rate = step.sample_rate();
  // A lower edge would need a filter of many seconds, and changes nothing that can be heard.
  constexpr double lowest_edge_hz = 1;
  const double low_hz = step.has("low_hz") ? step.number("low_hz") : 0;
  const double low = low_hz < lowest_edge_hz ? 0 : low_hz / rate;
  const double high = step.has("high_hz") ? step.number("high_hz") / rate : 0.5;
  // The upper slope may run past the Nyquist frequency as far as its middle.
  const double high_stop = std::max(std::min(1.1 * high, 1 - high), high + 20 / rate);
  // Up here, a slope of a whole octave takes so few taps that it misses its attenuation.
  const double low_stop = low > 0.18 ? low - 1.0 / 16 : low / 2;
  const std::vector<float> taps =
      band_taps({low_stop, low, high + high_stop > 1 ? 0.5 : high, high_stop, 66});
  convolve(step, taps, taps.size() / 2);
}

}  // namespace

StepType band_pass_step() {
  return {
      .name = "band_pass",
      .summary = "Keeps a band flat, with no delay; 60 dB down at low_hz / 2 and 1.1 x high_hz.",
      .parameters = {{.name = "low_hz",
                      .help = "The lower edge of the flat band.",
                      .min = 0,
                      .optional = true},
                     {.name = "high_hz",
                      .help = "The upper edge of the flat band.",
                      .min = 200,
                      .optional = true}},
      .check = check_band_pass,
      .apply = apply_band_pass,
      .streams = true};
}

}  // namespace badline::detail
