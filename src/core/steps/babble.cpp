#include <array>
#include <cmath>

#include "dsp/levels.hpp"
#include "steps/excerpt.hpp"
#include "steps/mixing.hpp"
#include "steps/reel.hpp"

namespace badline::detail {
namespace {

/// In a stream, each voice goes from clip to clip.
constexpr int clips_per_live_voice = 4;
constexpr std::size_t longest_live_clip_s = 20;

class Crowd : public Sound {
 public:
  Crowd(const std::vector<std::vector<Excerpt::Held>>& voices, int sample_rate, Random random) {
    for (const auto& clips : voices) {
      players_.emplace_back(make_reel(clips, true, sample_rate, random.bits()));
    }
  }

  std::span<const float> next() override {
    sum_.fill(0);
    for (Player& voice : players_) voice.add_to(sum_, 1);
    return sum_;
  }

 private:
  std::vector<Player> players_;
  std::array<float, 512> sum_{};
};

void draw_babble(DrawContext& step) {
  const int clips = step.integer("voices") * (step.is_live() ? clips_per_live_voice : 1);
  Value::List sources;
  draw_other_talkers(step, clips, [&](const Excerpt& talker) {
    // A stream reads more of the clip than the draw has, and damage there should show now.
    if (step.is_live()) talker.hold(longest_live_clip_s * step.sample_rate());
    sources.emplace_back(talker.describe());
  });
  step.record(step.is_live() ? "pool" : "sources", std::move(sources));
}

void apply_live_babble(StepContext& step) {
  const int rate = step.sample_rate();
  std::vector<std::vector<Excerpt::Held>> voices(step.integer("voices"));
  std::size_t clips = 0;
  std::size_t samples = 0;
  for (const Value& source : step.values().at("pool").list()) {
    auto& voice = voices[clips++ % voices.size()];
    voice.push_back(
        Excerpt::recall(step.bank("speech"), source, rate).hold(longest_live_clip_s * rate));
    samples += voice.back().size;
  }
  const Random random = step.random();
  mix_at_snr(
      step, [&] { return std::make_unique<Crowd>(voices, rate, random); }, samples / voices.size());
}

void apply_babble(StepContext& step) {
  if (step.is_live()) return apply_live_babble(step);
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
          .apply = apply_babble,
          .streams = true};
}

}  // namespace badline::detail
