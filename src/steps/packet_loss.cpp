#include <algorithm>
#include <cmath>

#include "codecs/loss.hpp"
#include "dsp/conceal.hpp"

namespace badline::detail {
namespace {

void apply_packet_loss(StepContext& step) {
  std::vector<float>& samples = step.samples();
  const std::size_t frame = std::lround(step.number("frame_ms") * step.sample_rate() / 1000);
  const std::size_t packets = (samples.size() + frame - 1) / frame;
  Random& random = step.random();
  const std::vector<bool> lost = draw_losses(step.values(), packets, random);
  const bool conceals = step.text("conceal") == "plc";
  for (auto burst = lost.begin(); (burst = std::find(burst, lost.end(), true)) != lost.end();) {
    const std::size_t start = (burst - lost.begin()) * frame;
    burst = std::find(burst, lost.end(), false);
    const std::size_t end = std::min((burst - lost.begin()) * frame, samples.size());
    if (conceals) {
      conceal_gap(samples, start, end, step.sample_rate());
    } else {
      std::fill_n(&samples[start], end - start, 0.0F);
    }
  }
  step.record("packets", packets);
  step.record("lost_packets", std::count(lost.begin(), lost.end(), true));
}

}  // namespace

StepType packet_loss_step() {
  std::vector<Parameter> parameters = loss_parameters();
  parameters.push_back({.name = "frame_ms",
                        .help = "The audio in one packet.",
                        .min = 1,
                        .max = 1000,
                        .default_value = 20});
  parameters.push_back({.name = "conceal",
                        .help = "Leave silence, or repeat the last pitch period and fade it out.",
                        .kind = Parameter::Kind::text,
                        .allowed = {"zero", "plc"},
                        .default_value = "zero"});
  return {.name = "packet_loss",
          .summary = "Loses packets of the waveform, with no codec.",
          .parameters = parameters,
          .check = check_loss,
          .apply = apply_packet_loss};
}

}  // namespace badline::detail
