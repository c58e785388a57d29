#include "dsp/gate.hpp"

#include "badline/step.hpp"
#include "dsp/levels.hpp"

namespace badline::detail {
namespace {

void apply_gate(StepContext& step) {
  const double speech = measure_active_speech(step.view(), step.sample_rate()).power;
  const double closed = step.has("depth_db") ? db_to_amplitude(-step.number("depth_db")) : 0;
  const NoiseGate::Settings settings{
      .threshold_power = speech * db_to_power(step.number("threshold_db")),
      .closed_gain = static_cast<float>(closed),
      .attack_ms = step.number("attack_ms"),
      .hold_ms = step.number("hold_ms"),
      .release_ms = step.number("release_ms")};
  step.run([&] { return std::make_unique<NoiseGate>(settings, step.sample_rate()); });
}

}  // namespace

StepType gate_step() {
  return {
      .name = "gate",
      .summary = "Turns pauses down or off, as a voice detector or half-duplex speakerphone does.",
      .parameters = {{.name = "depth_db",
                      .help = "How far pauses are turned down. Without it, to digital silence.",
                      .min = 0,
                      .max = 120,
                      .optional = true},
                     {.name = "threshold_db",
                      .help = "The level of 10 ms that opens it, against the P.56 speech level.",
                      .min = -80,
                      .max = 0,
                      .default_value = -20},
                     {.name = "attack_ms",
                      .help =
                          "The time that it takes to open. A long one clips the starts of words.",
                      .min = 0,
                      .max = 1000,
                      .default_value = 5},
                     {.name = "hold_ms",
                      .help = "How long it stays open after speech.",
                      .min = 0,
                      .max = 5000,
                      .default_value = 100},
                     {.name = "release_ms",
                      .help = "The time that it then takes to close.",
                      .min = 0,
                      .max = 5000,
                      .default_value = 40}},
      .apply = apply_gate,
      .streams = true};
}

}  // namespace badline::detail
