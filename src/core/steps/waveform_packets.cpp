#include "steps/waveform_packets.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/conceal.hpp"
#include "dsp/levels.hpp"

namespace badline::detail {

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

std::size_t count_packets(StepContext& step) {
  const std::size_t frame = samples_per_packet(step);
  return (step.samples().size() + frame - 1) / frame;
}

void lose_packets(StepContext& step, const std::vector<bool>& lost) {
  std::vector<float>& samples = step.samples();
  const std::size_t frame = samples_per_packet(step);
  if (std::ranges::count(lost, true) > 0) subtract(samples, offset_beside_silence(samples));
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
  step.record("packets", lost.size());
  step.record("lost_packets", std::count(lost.begin(), lost.end(), true));
}

}  // namespace badline::detail
