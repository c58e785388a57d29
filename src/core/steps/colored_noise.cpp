#include "dsp/aligned.hpp"
#include "dsp/noise.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

void apply_colored_noise(StepContext& step) {
  const std::string color = step.text("color");
  const int exponent = color == "white" ? 0 : color == "pink" ? 1 : 2;
  // With two clip-sized buffers freed at once, glibc gives their pages back, and faulting them in
  // again costs three times the step. So each thread keeps one for clips of up to a minute or so.
  constexpr std::size_t kept_size = 1 << 20;
  thread_local AlignedFloats kept(kept_size);
  const std::size_t size = step.samples().size();
  AlignedFloats own(size > kept_size ? size : 0);
  const std::span<float> noise = (size > kept_size ? own : kept).span().first(size);
  make_noise(noise, exponent, step.sample_rate(), step.random());
  mix_at_snr(step, noise);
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
          .apply = apply_colored_noise};
}

}  // namespace badline::detail
