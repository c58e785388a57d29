#include "steps/waveform_packets.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "dsp/conceal.hpp"
#include "dsp/levels.hpp"
#include "dsp/stage.hpp"

namespace badline::detail {
namespace {

class LossyLine : public Kernel {
 public:
  LossyLine(const StepContext& step, std::function<bool()> is_lost)
      : frame_(samples_per_packet(step)), is_lost_(std::move(is_lost)) {
    if (step.text("conceal") == "plc") concealer_.emplace(step.sample_rate());
  }

  void process(std::span<float> samples) override {
    while (!samples.empty()) {
      if (left_ == 0) {
        left_ = frame_;
        in_loss_ = is_lost_();
        ++packets_;
        lost_ += in_loss_;
      }
      const auto part = samples.first(std::min(left_, samples.size()));
      if (concealer_) {
        in_loss_ ? concealer_->fill(part) : concealer_->pass(part);
      } else if (in_loss_) {
        std::ranges::fill(part, 0.0F);
      }
      left_ -= part.size();
      samples = samples.subspan(part.size());
    }
  }

  Value::Map measurements() const override {
    return {{"packets", packets_}, {"lost_packets", lost_}};
  }

 private:
  std::size_t frame_;
  std::function<bool()> is_lost_;
  std::optional<Concealer> concealer_;
  std::size_t left_ = 0;  ///< Of the packet under way.
  bool in_loss_ = false;
  std::size_t packets_ = 0;
  std::size_t lost_ = 0;
};

}  // namespace

std::vector<Parameter> with_waveform_packets(std::vector<Parameter> own, const char* conceal) {
  own.push_back({.name = "frame_ms",
                 .help = "The audio in one packet.",
                 .min = 1,
                 .max = 1000,
                 .default_value = 20});
  own.push_back({.name = "conceal",
                 .help = "Leave silence, or repeat the last pitch period and fade it out.",
                 .kind = Parameter::Kind::text,
                 .allowed = {"zero", "plc"},
                 .default_value = conceal});
  return own;
}

std::size_t samples_per_packet(const StepContext& step) {
  return std::lround(step.number("frame_ms") * step.sample_rate() / 1000);
}

void lose_packets(StepContext& step, const std::function<bool()>& is_lost) {
  auto line = std::make_unique<LossyLine>(step, is_lost);
  if (step.is_live()) return step.append({stage_of(std::move(line)), step.sample_rate()});
  const std::span<float> samples = step.samples();
  const std::size_t frame = samples_per_packet(step);
  const std::function<bool()> foresee = is_lost;
  std::size_t first_loss = 0;
  while (first_loss < samples.size() && !foresee()) first_loss += frame;
  if (first_loss < samples.size()) subtract(samples, offset_beside_silence(samples));
  run_aligned(*line, samples);
  step.record(line->measurements());
}

}  // namespace badline::detail
