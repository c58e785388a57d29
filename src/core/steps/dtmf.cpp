#include "codecs/dtmf.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

constexpr int max_dtmf_keys = 100;

void check_dtmf(const StepSetup& setup) {
  if (!setup.has("keys")) return;
  for (const Value& value : setup.values("keys")) {
    const std::string& keys = value.string();
    if (keys.empty() || keys.size() > max_dtmf_keys ||
        keys.find_first_not_of(dtmf_keys) != std::string::npos) {
      fail("keys is '{:.40}', and must be 1 to {} of {}", keys, max_dtmf_keys, dtmf_keys);
    }
  }
}

double dialling_s(const StepContext& step) {
  const double gap_ms = step.number("gap_ms");
  const auto keys = static_cast<double>(step.text("keys").size());
  return (keys * (step.number("tone_ms") + gap_ms) - gap_ms) / 1000;
}

void draw_dtmf(DrawContext& step) {
  const double place = step.random().uniform();
  if (!step.has("keys")) {
    constexpr std::size_t on_a_phone = 12;
    std::string keys(step.integer("count"), ' ');
    for (char& key : keys) key = dtmf_keys[step.random().below(on_a_phone)];
    step.record("keys", keys);
  }
  step.record("count", step.text("keys").size());
  if (step.has("start_s")) return;
  const double clip_s = static_cast<double>(step.view().size()) / step.sample_rate();
  step.record("start_s", place * std::max(0.0, clip_s - dialling_s(step)));
}

class Dialling : public Kernel {
 public:
  Dialling(const StepContext& step, float gain) {
    const int rate = step.sample_rate();
    const double period_s = (step.number("tone_ms") + step.number("gap_ms")) / 1000;
    std::vector<float> tone(std::lround(step.number("tone_ms") * dtmf_rate / 1000));
    for (const char key : step.text("keys")) {
      const double start_s = step.number("start_s") + static_cast<double>(keys_.size()) * period_s;
      make_dtmf_tone(key, tone);
      keys_.emplace_back(std::llround(start_s * rate),
                         Burst(step, badline::resample(tone, dtmf_rate, rate), gain, rate / 1000));
    }
  }

  void process(std::span<float> samples) override {
    for (const auto& [start, tone] : keys_) tone.add_to(samples, start - now_);
    now_ += std::ssize(samples);
  }

  Value::Map measurements() const override {
    const auto left = std::ranges::count_if(keys_, [&](auto& key) { return key.first >= now_; });
    return left > 0 ? Value::Map{{"keys_past_the_end", left}} : Value::Map();
  }

 private:
  std::vector<std::pair<std::ptrdiff_t, Burst>> keys_;
  std::ptrdiff_t now_ = 0;
};

void apply_dtmf(StepContext& step) {
  const float gain = gain_for_unit_power(step);
  step.run([&] { return std::make_unique<Dialling>(step, gain); });
}

}  // namespace

StepType dtmf_step() {
  using Kind = Parameter::Kind;
  return {.name = "dtmf",
          .summary = "Adds the tones of pressed keys; the SNR is of a tone while it sounds.",
          .parameters = with_snr({{.name = "keys",
                                   .help = "What is dialled, in quotes: 0 to 9, *, # and A to D.",
                                   .kind = Kind::text,
                                   .optional = true},
                                  {.name = "count",
                                   .help = "How many keys to draw, if keys is left out.",
                                   .kind = Kind::integer,
                                   .min = 1,
                                   .max = max_dtmf_keys,
                                   .default_value = 3},
                                  {.name = "start_s",
                                   .help = "When dialling begins. Without it, a time is drawn.",
                                   .min = 0,
                                   .max = 1e6,
                                   .optional = true},
                                  {.name = "tone_ms",
                                   .help = "How long each key is held.",
                                   .min = 20,
                                   .max = 5000,
                                   .default_value = 100},
                                  {.name = "gap_ms",
                                   .help = "The time between two keys.",
                                   .min = 0,
                                   .max = 5000,
                                   .default_value = 100}}),
          .check = check_dtmf,
          .draw = draw_dtmf,
          .apply = apply_dtmf,
          .streams = true};
}

}  // namespace badline::detail
