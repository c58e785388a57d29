#include <algorithm>
#include <cmath>

#include "badline/step.hpp"
#include "dsp/silence.hpp"
#include "dsp/stage.hpp"

namespace badline::detail {
namespace {

/// A live call cannot be started early, so the silence before it delays all the rest.
class Postponement : public Kernel {
 public:
  explicit Postponement(std::size_t samples) : line_(samples) {}

  void process(std::span<float> samples) override {
    while (!samples.empty() && !line_.empty()) {
      const auto part = samples.first(std::min(samples.size(), line_.size() - oldest_));
      std::swap_ranges(part.begin(), part.end(), &line_[oldest_]);
      oldest_ = (oldest_ + part.size()) % line_.size();
      samples = samples.subspan(part.size());
    }
  }

 private:
  std::vector<float> line_;
  std::size_t oldest_ = 0;
};

void apply_pad(StepContext& step) {
  const std::size_t before = std::lround(step.number("before_s") * step.sample_rate());
  const std::size_t after = std::lround(step.number("after_s") * step.sample_rate());
  step.record_time_map(1, static_cast<double>(before) / step.sample_rate());
  if (step.is_live()) {
    return step.append({stage_of(std::make_unique<Postponement>(before)), step.sample_rate(),
                        [=](std::size_t& length) { return length += before + after; }});
  }
  const std::span<const float> samples = step.view();
  step.replace(among_silence(samples, before, before + samples.size() + after));
}

}  // namespace

StepType pad_step() {
  return {.name = "pad",
          .summary = "Makes the clip longer with silence, which later steps may fill.",
          .parameters = {{.name = "before_s",
                          .help = "The silence before the clip.",
                          .min = 0,
                          .max = 600,
                          .default_value = 0},
                         {.name = "after_s",
                          .help = "The silence after it.",
                          .min = 0,
                          .max = 600,
                          .default_value = 0}},
          .apply = apply_pad,
          .duration_after =
              [](const Value& values, double seconds) {
                return values.at("before_s").number() + seconds + values.at("after_s").number();
              },
          .streams = true};
}

}  // namespace badline::detail
