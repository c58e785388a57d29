#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {

StepType amr_nb_step() {
  return with_network(
      {.name = "amr_nb",
       .summary = "A 2G or 3G mobile call: AMR at 8 kHz, with its own concealment.",
       .parameters = {{.name = "bitrate_kbps",
                       .help = "The mode.",
                       .allowed = Value::List(amr_nb_kbps.begin(), amr_nb_kbps.end()),
                       .default_value = 12.2},
                      dtx_parameter()},
       .apply = [](StepContext& step) {
         transmit(step, make_amr_nb(step.number("bitrate_kbps"), step.flag("dtx")));
       }});
}

}  // namespace badline::detail
