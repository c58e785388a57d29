#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {

StepType vorbis_step() {
  return with_network(
      {.name = "vorbis",
       .summary = "Web audio: Ogg Vorbis at a variable rate. Lost packets are muted.",
       .parameters = {{.name = "quality",
                       .help = "As in oggenc. The trace gives the rate that came of it.",
                       .min = -1,
                       .max = 10,
                       .default_value = 3}},
       .apply = [](StepContext& step) {
         transmit(step, make_vorbis(step.sample_rate(), step.number("quality")));
       }});
}

}  // namespace badline::detail
