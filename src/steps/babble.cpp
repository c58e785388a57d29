#include <cmath>

#include "base/heap.hpp"
#include "steps/excerpt.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

void draw_babble(DrawContext& step) {
  Value::List sources;
  for (const Excerpt& talker : draw_other_talkers(step, step.integer("voices"))) {
    sources.emplace_back(talker.describe());
  }
  step.record("sources", std::move(sources));
}

void apply_babble(StepContext& step) {
  std::vector<float> babble = silent_samples(step.samples().size());
  for (const Value& source : step.values().at("sources").list()) {
    const Excerpt voice = Excerpt::recall(step.bank("speech"), source, step.sample_rate());
    const double energy = voice.energy(babble.size());
    if (energy > 0) voice.add_to(babble, static_cast<float>(1 / std::sqrt(energy)));
  }
  mix_at_snr(step, babble);
}

}  // namespace

StepType babble_step() {
  return {.name = "babble",
          .summary = "Adds other clips of the speech bank at equal level; the SNR is of their sum.",
          .parameters = with_snr({{.name = "voices",
                                   .help = "How many clips talk at once.",
                                   .kind = Parameter::Kind::integer,
                                   .min = 1,
                                   .max = 100,
                                   .default_value = 6}}),
          .check = [](const StepSetup& setup) { setup.needs_bank("speech"); },
          .draw = draw_babble,
          .apply = apply_babble};
}

}  // namespace badline::detail
