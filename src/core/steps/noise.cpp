#include "steps/excerpt.hpp"
#include "steps/mixing.hpp"
#include "steps/reel.hpp"

namespace badline::detail {
namespace {

void draw_noise(DrawContext& step) { step.record(draw_noise_excerpt(step).describe()); }

void apply_noise(StepContext& step) {
  const Excerpt noise = Excerpt::recall(step.bank("noise"), step.values(), step.sample_rate());
  if (step.is_live()) {
    const int rate = step.sample_rate();
    const Excerpt::Held held = noise.hold(120 * rate);
    const std::uint64_t seed = step.random().bits();
    return mix_at_snr(
        step, [&] { return make_reel({held}, false, rate, seed); }, held.size);
  }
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
          .apply = apply_noise,
          .streams = true};
}

}  // namespace badline::detail
