#include <algorithm>
#include <array>
#include <cmath>

#include "badline/step.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

class EchoLine : public Kernel {
 public:
  EchoLine(std::size_t delay, float gain, bool feedback)
      : line_(delay), gain_(gain), feedback_(feedback) {}

  void process(std::span<float> samples) override {
    std::array<float, 1024> dry;
    while (!samples.empty()) {
      const std::size_t at = heard_ % line_.size();
      const auto part = samples.first(std::min({samples.size(), line_.size() - at, dry.size()}));
      if (!feedback_) std::ranges::copy(part, dry.data());
      if (heard_ >= line_.size()) add_scaled(part, {&line_[at], part.size()}, gain_);
      std::copy_n(feedback_ ? part.data() : dry.data(), part.size(), &line_[at]);
      heard_ += part.size();
      samples = samples.subspan(part.size());
    }
  }

 private:
  std::vector<float> line_;
  float gain_;
  bool feedback_;
  std::size_t heard_ = 0;
};

void apply_echo(StepContext& step) {
  const std::size_t delay = std::lround(step.number("delay_ms") * step.sample_rate() / 1000);
  const auto gain = static_cast<float>(db_to_amplitude(step.number("gain_db")));
  step.run([&] { return std::make_unique<EchoLine>(delay, gain, step.flag("feedback")); });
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
          .apply = apply_echo,
          .streams = true};
}

}  // namespace badline::detail
