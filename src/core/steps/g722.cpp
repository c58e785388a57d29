#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {

StepType g722_step() {
  return with_network(
      {.name = "g722",
       .summary = "A wideband desk phone or SIP trunk: G.722 sub-band ADPCM at 16 kHz.",
       .parameters = {{.name = "bitrate_kbps",
                       .help = "The mode.",
                       .kind = Parameter::Kind::integer,
                       .allowed = {48, 56, 64},
                       .default_value = 64}},
       .apply = [](StepContext& step) {
         transmit(step, make_g722(step.integer("bitrate_kbps")));
       }});
}

}  // namespace badline::detail
