#include "steps/excerpt.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

void draw_noise(DrawContext& step) {
  for (auto& [name, value] : draw_noise_excerpt(step).describe()) {
    step.record(name, std::move(value));
  }
}

void apply_noise(StepContext& step) {
  const Excerpt noise = Excerpt::recall(step.bank("noise"), step.values(), step.sample_rate());
  const Excerpt::Level level = noise.level(step.samples().size());
  if (mixes_plainly(step)) {
    return noise.add_to(step.samples(), gain_for_snr(step, level.energy), level);
  }
  std::vector<float> sound(step.samples().size());
  noise.add_to(sound, 1, level);
  mix_at_snr(step, sound);
}

}  // namespace

StepType noise_step() {
  return {.name = "noise",
          .summary = "Adds a stretch of a recording from the noise bank, looped if it is short.",
          .parameters = with_snr({bank_parameter("noise"), in_room_parameter()}),
          .check =
              [](const StepSetup& setup) {
                setup.needs_bank("noise");
                check_in_room(setup);
              },
          .draw = draw_noise,
          .apply = apply_noise};
}

}  // namespace badline::detail
