#include "codecs/jitter.hpp"

#include "steps/waveform_packets.hpp"

namespace badline::detail {
namespace {

void apply_jitter(StepContext& step) {
  const Random random = step.random();
  lose_packets(step, [is_late = draw_late_packets(step.values(), step.sample_rate(), random),
                      frame = samples_per_packet(step)] { return is_late(frame); });
}

}  // namespace

StepType jitter_step() {
  return {.name = "jitter",
          .summary = "Loses the packets of the waveform that miss their playout deadline.",
          .parameters = with_waveform_packets(jitter_parameters(), "plc"),
          .apply = apply_jitter,
          .streams = true};
}

}  // namespace badline::detail
