#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {

StepType msbc_step() {
  return with_network({.name = "msbc",
                       .summary = "A Bluetooth headset: mSBC at 16 kHz, in packets of 7.5 ms.",
                       .apply = [](StepContext& step) { transmit(step, make_msbc()); }});
}

}  // namespace badline::detail
