#include <cmath>

#include "base/fail.hpp"
#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {
namespace {

int lc3_bytes(double bitrate_kbps, double frame_ms) {
  return static_cast<int>(bitrate_kbps * frame_ms / 8);
}

void check_lc3(const StepSetup& setup) {
  const double frame_ms = setup.lowest("frame_ms");
  if (lc3_bytes(setup.lowest("bitrate_kbps"), frame_ms) >= least_lc3_frame_bytes) return;
  fail("with frames of {} ms, bitrate_kbps must be {} or more, not {}", frame_ms,
       std::ceil(8 * least_lc3_frame_bytes / frame_ms), setup.lowest("bitrate_kbps"));
}

void apply_lc3(StepContext& step) {
  const double frame_ms = step.number("frame_ms");
  const int bytes = lc3_bytes(step.number("bitrate_kbps"), frame_ms);
  transmit(step, make_lc3(lc3_rate_for(step.sample_rate()), frame_ms, bytes));
}

}  // namespace

StepType lc3_step() {
  return with_network(
      {.name = "lc3",
       .summary = "A Bluetooth LE Audio headset or earbud: LC3, at up to 48 kHz.",
       .parameters = {{.name = "bitrate_kbps",
                       .help = "The constant rate, rounded down to whole bytes in a frame.",
                       .kind = Parameter::Kind::integer,
                       .min = 16,
                       .max = 320,
                       .default_value = 32},
                      {.name = "frame_ms",
                       .help = "The length of a frame, and so of a packet.",
                       .allowed = {7.5, 10},
                       .default_value = 10}},
       .check = check_lc3,
       .apply = apply_lc3});
}

}  // namespace badline::detail
