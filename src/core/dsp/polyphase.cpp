#include "dsp/polyphase.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace badline::detail {

const float* read_zero_padded(std::span<const float> samples, std::ptrdiff_t start,
                              std::size_t count, std::vector<float>& edge) {
  const std::ptrdiff_t end = start + static_cast<std::ptrdiff_t>(count);
  if (start >= 0 && end <= std::ssize(samples)) return samples.data() + start;
  edge.assign(count, 0);
  const std::ptrdiff_t from = std::max<std::ptrdiff_t>(start, 0);
  const std::ptrdiff_t to = std::min(end, std::ssize(samples));
  if (from < to) std::copy_n(samples.data() + from, to - from, edge.data() + (from - start));
  return edge.data();
}

SampleSource zero_padded(std::span<const float> samples) {
  return [samples, edge = std::vector<float>()](std::ptrdiff_t start, std::size_t count) mutable {
    return read_zero_padded(samples, start, count, edge);
  };
}

Polyphase::Polyphase(int up, int down, double half_length,
                     const std::function<double(double)>& response)
    : reach_(static_cast<std::ptrdiff_t>(std::ceil(half_length)) - 1) {
  const std::size_t phases = up;
  const std::size_t phase_taps = 2 * reach_ + (up == 1 ? 1 : 2);
  std::vector<float> weights(phases * phase_taps);
  for (std::size_t phase = 0; phase < phases; ++phase) {
    const double time = static_cast<double>(phase) / up + static_cast<double>(reach_);
    for (std::size_t tap = 0; tap < phase_taps; ++tap) {
      weights[phase * phase_taps + tap] =
          static_cast<float>(response(time - static_cast<double>(tap)));
    }
  }

  const std::size_t lanes = table_.lanes = polyphase_lanes();
  table_.period_outputs = std::lcm(phases, lanes);
  table_.period_inputs = table_.period_outputs / up * down;
  table_.taps = phase_taps + ((lanes - 1) * down + up - 1) / up;
  table_.taps += table_.taps % 2;
  table_.coefficients = AlignedFloats(table_.period_outputs * table_.taps);
  std::ranges::fill(table_.coefficients.span(), 0.0F);
  for (std::size_t output = 0; output < table_.period_outputs; ++output) {
    const std::size_t first_input = output * down / up;
    if (output % lanes == 0) table_.first_inputs.push_back(first_input);
    const std::size_t skipped = first_input - table_.first_inputs.back();
    const float* from = &weights[output * down % up * phase_taps];
    float* to =
        table_.coefficients.data() + output / lanes * table_.taps * lanes + output % lanes * 2;
    for (std::size_t tap = skipped; tap < skipped + phase_taps; ++tap) {
      to[tap / 2 * 2 * lanes + tap % 2] = *from++;
    }
  }
}

Polyphase::Polyphase(std::span<const float> taps)
    : Polyphase(1, 1, static_cast<double>(taps.size() + 1) / 2, [taps](double time) {
        return taps[taps.size() / 2 + static_cast<std::ptrdiff_t>(time)];
      }) {}

void Polyphase::apply(const SampleSource& input, std::span<float> output, std::size_t first) const {
  constexpr std::size_t chunk_inputs = 4096;  // Stays in the first-level cache.
  const std::size_t chunk_periods =
      periods_in_flight * (1 + chunk_inputs / (periods_in_flight * table_.period_inputs));
  std::ptrdiff_t start =
      static_cast<std::ptrdiff_t>(first / table_.period_outputs * table_.period_inputs) - reach_;
  while (!output.empty()) {
    const std::size_t wanted = (output.size() - 1) / table_.period_outputs + 1;
    const std::size_t periods = std::min(chunk_periods, wanted);
    const std::size_t made = periods * table_.period_outputs;
    const float* samples = input(
        start, (periods - 1) * table_.period_inputs + table_.first_inputs.back() + table_.taps);
    if (made > output.size()) {
      AlignedFloats last(made);
      run_polyphase(table_, samples, periods, last.data());
      std::copy_n(last.data(), output.size(), output.data());
      return;
    }
    run_polyphase(table_, samples, periods, output.data());
    output = output.subspan(made);
    start += static_cast<std::ptrdiff_t>(periods * table_.period_inputs);
  }
}

}  // namespace badline::detail
