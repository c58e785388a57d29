#include "codecs/loss.hpp"
#include "steps/waveform_packets.hpp"

namespace badline::detail {
namespace {

void apply_packet_loss(StepContext& step) {
  const Random random = step.random();
  lose_packets(step, draw_losses(step.values(), random));
}

}  // namespace

StepType packet_loss_step() {
  return {.name = "packet_loss",
          .summary = "Loses packets of the waveform, with no codec.",
          .parameters = with_waveform_packets(loss_parameters(), "zero"),
          .check = check_loss,
          .apply = apply_packet_loss,
          .streams = true};
}

}  // namespace badline::detail
