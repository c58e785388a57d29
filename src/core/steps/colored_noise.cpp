#include "dsp/noise.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

void apply_colored_noise(StepContext& step) {
  const std::string color = step.text("color");
  const int exponent = color == "white" ? 0 : color == "pink" ? 1 : 2;
  const Random random = step.random();
  const int rate = step.sample_rate();
  mix_at_snr(
      step, [&] { return make_noise(exponent, rate, random); }, 20 * rate);
}

}  // namespace

StepType colored_noise_step() {
  return {.name = "colored_noise",
          .summary = "Adds generated Gaussian noise.",
          .parameters = with_snr({{.name = "color",
                                   .help = "Falling by 0, 3 or 6 dB per octave from 20 Hz.",
                                   .kind = Parameter::Kind::text,
                                   .allowed = {"white", "pink", "brown"},
                                   .default_value = "white"},
                                  in_room_parameter()}),
          .check = check_in_room,
          .apply = apply_colored_noise,
          .streams = true};
}

}  // namespace badline::detail
