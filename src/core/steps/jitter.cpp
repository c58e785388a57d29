#include "codecs/jitter.hpp"

#include "steps/waveform_packets.hpp"

namespace badline::detail {
namespace {

void apply_jitter(StepContext& step) {
  const std::vector<std::size_t> lengths(count_packets(step), samples_per_packet(step));
  Random& random = step.random();
  lose_packets(step, draw_late_packets(step.values(), lengths, step.sample_rate(), random));
}

}  // namespace

StepType jitter_step() {
  return {.name = "jitter",
          .summary = "Loses the packets of the waveform that miss their playout deadline.",
          .parameters = with_waveform_packets(jitter_parameters(), "plc"),
          .apply = apply_jitter};
}

}  // namespace badline::detail
