#include <algorithm>
#include <cmath>

#include "badline/step.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

void apply_echo(StepContext& step) {
  const std::span<float> samples = step.samples();
  const std::size_t delay = std::lround(step.number("delay_ms") * step.sample_rate() / 1000);
  const auto gain = static_cast<float>(db_to_amplitude(step.number("gain_db")));
  const std::size_t stretches = (samples.size() + delay - 1) / delay;
  const bool feedback = step.flag("feedback");
  // Going forwards, each stretch takes in one that has its echo already; going backwards, not.
  for (std::size_t i = 1; i < stretches; ++i) {
    const std::size_t start = (feedback ? i : stretches - i) * delay;
    const std::size_t size = std::min(delay, samples.size() - start);
    add_scaled(samples.subspan(start), samples.subspan(start - delay, size), gain);
  }
}

}  // namespace

StepType echo_step() {
  return {.name = "echo",
          .summary = "Adds a delayed copy, as from a line's hybrid or a far loudspeaker.",
          .parameters = {{.name = "delay_ms", .help = "The round trip.", .min = 1, .max = 2000},
                         {.name = "gain_db",
                          .help = "The echo's level, relative to the clip's.",
                          .min = -120,
                          .max = 0},
                         {.name = "feedback",
                          .help = "The echo has an echo too, and so on.",
                          .kind = Parameter::Kind::flag,
                          .default_value = false}},
          .apply = apply_echo};
}

}  // namespace badline::detail
