#include <algorithm>
#include <cmath>
#include <utility>

#include "badline/step.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

double quietest_lifted(const StepContext& step) {
  return db_to_power(step.number("target_dbov")) / db_to_power(step.number("max_gain_db"));
}

/// An offset holds the gain down in pauses, so it counts against the quietest stretch.
void remove_offset_of_pauses(std::span<float> samples, std::size_t stretch, double floor) {
  const double mean = mean_of(samples);
  if (!offset_counts(mean, floor)) return;
  double least = mean_power(samples);
  for (std::size_t start = 0; start + stretch <= samples.size(); start += stretch) {
    least = std::min(least, mean_power(samples.subspan(start, stretch)));
  }
  if (offset_counts(mean, least)) subtract(samples, mean);
}

/// The gain is set every 10 ms, and moves in a straight line between. It follows the power of the
/// last 20 ms, which hold at least one period of any voice.
class GainControl : public Kernel {
 public:
  /// The call was under way before the audio began, so the control starts out settled on `power`.
  GainControl(const StepContext& step, double power)
      : attack_(1 - std::exp(-10 / step.number("attack_ms"))),
        release_(1 - std::exp(-10 / step.number("release_ms"))),
        target_(db_to_power(step.number("target_dbov"))),
        quietest_(quietest_lifted(step)),
        ramp_(step.sample_rate() / 100),
        level_(std::max(power, quietest_)) {
    for (std::size_t i = 0; i < ramp_.size(); ++i) {
      ramp_[i] = static_cast<float>(i + 1) / ramp_.size();
    }
  }

  std::size_t block_samples() const override { return ramp_.size(); }
  void end_after(std::size_t samples) override { heard_ = samples; }

  void process(std::span<float> block) override {
    const double power = mean_power(block.first(heard_));
    const double recent = (power + std::exchange(last_power_, power)) / 2;
    level_ =
        std::max(level_ + (recent > level_ ? attack_ : release_) * (recent - level_), quietest_);
    const float next_gain = wanted_gain();
    std::ranges::fill(gains_, gain_);
    add_scaled(gains_, ramp_, next_gain - gain_);
    multiply(block, gains_.data());
    gain_ = next_gain;
    lowest_ = std::min(lowest_, gain_);
    highest_ = std::max(highest_, gain_);
  }

  Value::Map measurements() const override {
    return {{"lowest_gain_db", amplitude_to_db(lowest_)},
            {"highest_gain_db", amplitude_to_db(highest_)}};
  }

 private:
  float wanted_gain() const { return static_cast<float>(std::sqrt(target_ / level_)); }

  double attack_;
  double release_;
  double target_;
  double quietest_;
  std::vector<float> ramp_;
  std::vector<float> gains_ = ramp_;
  std::size_t heard_ = ramp_.size();  ///< Of a block; the last may be short.
  double level_;
  double last_power_ = level_;
  float gain_ = wanted_gain();
  float lowest_ = gain_;
  float highest_ = gain_;
};

void apply_agc(StepContext& step) {
  if (!step.is_live()) {
    remove_offset_of_pauses(step.samples(), 10 * (step.sample_rate() / 100), quietest_lifted(step));
  }
  const double power = mean_power(step.view());
  step.run([&] { return std::make_unique<GainControl>(step, power); });
}

}  // namespace

StepType agc_step() {
  return {.name = "agc",
          .summary = "Automatic gain control: evens out the level, and lifts the noise in pauses.",
          .parameters = {{.name = "target_dbov",
                          .help = "The level that a steady sound is brought to.",
                          .min = -60,
                          .max = 0,
                          .default_value = -20},
                         {.name = "max_gain_db",
                          .help = "The most that quiet sound is lifted.",
                          .min = 0,
                          .max = 60,
                          .default_value = 20},
                         {.name = "attack_ms",
                          .help = "The time constant with which it follows a rise in power.",
                          .min = 1,
                          .max = 10000,
                          .default_value = 20},
                         {.name = "release_ms",
                          .help = "The time constant with which it follows a fall.",
                          .min = 1,
                          .max = 60000,
                          .default_value = 400}},
          .apply = apply_agc,
          .streams = true};
}

}  // namespace badline::detail
