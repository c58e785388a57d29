#include "steps/effects.hpp"

#include <algorithm>
#include <bit>

#include "dsp/convolve.hpp"
#include "dsp/filters.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {

void amplify(StepContext& step, double gain_db) {
  const auto gain = static_cast<float>(db_to_amplitude(gain_db));
  step.run([gain](std::span<float> samples) { scale(samples, gain); });
}

void convolve(StepContext& step, std::span<const float> response, std::size_t centre) {
  if (!step.is_live()) return step.replace(convolved(step.view(), response, centre));
  const unsigned block = std::max(16U, std::bit_floor(step.sample_rate() / 250U));  // Up to 4 ms.
  step.run([&] { return make_fft_filter(response, centre, block); });
}

}  // namespace badline::detail
