#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {

StepType g726_step() {
  return with_network(
      {.name = "g726",
       .summary = "A cordless phone or a compressed trunk: G.726 ADPCM on mu-law, at 8 kHz.",
       .parameters = {{.name = "bitrate_kbps",
                       .help = "The mode.",
                       .kind = Parameter::Kind::integer,
                       .allowed = {16, 24, 32, 40},
                       .default_value = 32}},
       .apply = [](StepContext& step) {
         transmit(step, make_g726(step.integer("bitrate_kbps")));
       }});
}

}  // namespace badline::detail
