#include "dsp/channels.hpp"

#include <algorithm>
#include <numeric>

#include "dsp/vector_math.hpp"

namespace badline::detail {

void average_channels(std::span<const float> interleaved, std::size_t channels, float* mono) {
  for (auto frame = interleaved.begin(); frame != interleaved.end(); frame += channels) {
    *mono++ = std::accumulate(frame, frame + channels, 0.0F) / static_cast<float>(channels);
  }
}

bool channels_cancel(double energy_of_all, double energy_of_mean, std::size_t channels) {
  return 2 * energy_of_mean * static_cast<double>(channels * channels) < energy_of_all;
}

std::vector<float> mix_channels(std::span<const float> interleaved, std::size_t channels) {
  std::vector<float> mono(interleaved.size() / channels);
  average_channels(interleaved, channels, mono.data());
  if (!channels_cancel(sum_of_squares(interleaved), sum_of_squares(mono), channels)) return mono;

  const auto product = [&](std::size_t a, std::size_t b) {
    double sum = 0;
    for (std::size_t i = 0; i < interleaved.size(); i += channels)
      sum += interleaved[i + a] * interleaved[i + b];
    return sum;
  };
  std::vector<double> energies(channels);
  for (std::size_t channel = 0; channel < channels; ++channel)
    energies[channel] = product(channel, channel);
  const std::size_t loudest = std::ranges::max_element(energies) - energies.begin();
  std::vector<float> turned(interleaved.begin(), interleaved.end());
  for (std::size_t channel = 0; channel < channels; ++channel) {
    if (product(channel, loudest) >= 0) continue;
    for (std::size_t i = channel; i < turned.size(); i += channels) turned[i] = -turned[i];
  }
  average_channels(turned, channels, mono.data());
  return mono;
}

}  // namespace badline::detail
