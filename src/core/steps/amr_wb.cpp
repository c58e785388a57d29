#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {

StepType amr_wb_step() {
  return with_network(
      {.name = "amr_wb",
       .summary = "An HD Voice mobile call: AMR-WB (G.722.2) at 16 kHz.",
       .parameters = {{.name = "bitrate_kbps",
                       .help = "The mode.",
                       .allowed = Value::List(amr_wb_kbps.begin(), amr_wb_kbps.end()),
                       .default_value = 12.65},
                      dtx_parameter()},
       .apply = [](StepContext& step) {
         transmit(step, make_amr_wb(step.number("bitrate_kbps"), step.flag("dtx")));
       }});
}

}  // namespace badline::detail
