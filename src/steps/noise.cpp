#include "base/fail.hpp"
#include "steps/excerpt.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

void draw_noise(DrawContext& step) {
  const Bank& bank = step.bank("noise");
  BankShuffle shuffle(bank, step.random());
  while (const auto index = shuffle.next()) {
    if (const auto excerpt = Excerpt::draw(step, bank, *index)) {
      for (auto& [name, value] : excerpt->describe()) step.record(name, std::move(value));
      return;
    }
  }
  fail<AudioError>("every recording in the noise bank is silent");
}

void apply_noise(StepContext& step) {
  const Excerpt noise = Excerpt::recall(step.bank("noise"), step.values(), step.sample_rate());
  noise.add_to(step.samples(), gain_for_snr(step, noise.energy(step.samples().size())));
}

}  // namespace

StepType noise_step() {
  return {.name = "noise",
          .summary = "Adds a stretch of a recording from the noise bank, looped if it is short.",
          .parameters = with_snr({}),
          .check = [](const StepSetup& setup) { setup.needs_bank("noise"); },
          .draw = draw_noise,
          .apply = apply_noise};
}

}  // namespace badline::detail
