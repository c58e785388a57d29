#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {

StepType gsm_step() {
  return with_network(
      {.name = "gsm",
       .summary =
           "The first GSM codec, still used for call recordings: full rate, 13 kbps at 8 kHz.",
       .apply = [](StepContext& step) { transmit(step, make_gsm()); }});
}

}  // namespace badline::detail
