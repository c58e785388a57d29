#include <algorithm>

#include "steps/event.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

void draw_noise_events(DrawContext& step) {
  if (step.is_live()) {
    return draw_event_pool(step, step.number("duration_s"),
                           [&](std::size_t count, const ExcerptTaker& take) {
                             for (std::size_t i = 0; i < count; ++i) take(draw_noise_excerpt(step));
                           });
  }
  const double minutes = static_cast<double>(step.input().size()) / step.input_rate() / 60;
  // Rounding up by chance keeps the mean.
  const auto count =
      static_cast<std::size_t>(step.number("per_minute") * minutes + step.random().uniform());
  Value::List events(std::max<std::size_t>(count, 1));
  for (Value& event : events) {
    const double place = step.random().uniform();
    event = draw_event(step, draw_noise_excerpt(step), step.number("duration_s"), place);
  }
  step.record("events", std::move(events));
}

void apply_noise_events(StepContext& step) {
  const float gain = gain_for_unit_power(step);
  if (step.is_live()) {
    return add_events_for_ever(step, step.bank("noise"), step.number("duration_s"),
                               60 / step.number("per_minute"), gain);
  }
  for (const Value& event : step.values().at("events").list()) {
    add_event(step, step.bank("noise"), event, gain);
  }
}

}  // namespace

StepType noise_events_step() {
  return {
      .name = "noise_events",
      .summary = "Adds short, loud stretches of the noise bank; the SNR is of each as it sounds.",
      .parameters = with_snr({{.name = "per_minute",
                               .help = "How often they come. Every clip gets at least one.",
                               .min = 0,
                               .max = 600,
                               .default_value = 15},
                              {.name = "duration_s",
                               .help = "How long each lasts. A shorter recording is looped.",
                               .min = 0.02,
                               .max = 60,
                               .default_value = 0.5},
                              bank_parameter("noise")}),
      .check = [](const StepSetup& setup) { setup.needs_bank("noise"); },
      .draw = draw_noise_events,
      .apply = apply_noise_events,
      .streams = true};
}

}  // namespace badline::detail
