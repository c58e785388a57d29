#include <cmath>

#include "dsp/levels.hpp"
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
  std::vector<float> babble(step.samples().size());
  std::vector<std::pair<Excerpt, Excerpt::Level>> voices;
  double share_of_offsets = 0;
  for (const Value& source : step.values().at("sources").list()) {
    const Excerpt voice = Excerpt::recall(step.bank("speech"), source, step.sample_rate());
    const Excerpt::Level level = voice.level(babble.size());
    if (level.energy == 0) continue;
    voices.emplace_back(voice, level);
    share_of_offsets += 1 - level.energy / level.energy_with_offset;
  }
  // The level that was asked for is the sum's, so that is what offsets count against.
  const bool count = offset_counts(std::sqrt(share_of_offsets), static_cast<double>(voices.size()));
  for (auto [voice, level] : voices) {
    if (!count) level = {level.energy_with_offset};
    voice.add_to(babble, static_cast<float>(1 / std::sqrt(level.energy)), level);
  }
  remove_offset(babble);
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
                                   .default_value = 6},
                                  bank_parameter("speech"),
                                  in_room_parameter()}),
          .check =
              [](const StepSetup& setup) {
                setup.needs_bank("speech");
                check_in_room(setup);
              },
          .draw = draw_babble,
          .apply = apply_babble};
}

}  // namespace badline::detail
