#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {

StepType g729_step() {
  return with_network(
      {.name = "g729",
       .summary = "A low-rate VoIP trunk: G.729A, 8 kbps at 8 kHz, with its own concealment.",
       .apply = [](StepContext& step) { transmit(step, make_g729()); }});
}

}  // namespace badline::detail
