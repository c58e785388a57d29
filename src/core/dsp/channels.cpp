#include "dsp/channels.hpp"

#include <algorithm>
#include <numeric>

#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

std::vector<float> signs_beside_loudest(std::span<const float> interleaved, std::size_t channels) {
  const auto covariance = [&](std::size_t a, std::size_t b) {
    double products = 0;
    double sum_a = 0;
    double sum_b = 0;
    for (std::size_t i = 0; i < interleaved.size(); i += channels) {
      products += static_cast<double>(interleaved[i + a]) * interleaved[i + b];
      sum_a += interleaved[i + a];
      sum_b += interleaved[i + b];
    }
    return products - sum_a * sum_b * channels / static_cast<double>(interleaved.size());
  };
  std::vector<double> energies(channels);
  for (std::size_t i = 0; i < channels; ++i) energies[i] = covariance(i, i);
  const std::size_t loudest = std::ranges::max_element(energies) - energies.begin();
  std::vector<float> signs(channels);
  for (std::size_t i = 0; i < channels; ++i) signs[i] = covariance(i, loudest) < 0 ? -1 : 1;
  return signs;
}

}  // namespace

void average_channels(std::span<const float> interleaved, std::size_t channels, float* mono) {
  for (auto frame = interleaved.begin(); frame != interleaved.end(); frame += channels) {
    *mono++ = std::accumulate(frame, frame + channels, 0.0F) / static_cast<float>(channels);
  }
}

bool channels_cancel(double energy_of_all, std::span<const float> mono, std::size_t channels,
                     double share) {
  const double sum = sum_of(mono);
  const double offset = sum * sum / static_cast<double>(mono.size());
  const auto count = static_cast<double>(channels);
  return (sum_of_squares(mono) - offset) * count * count < share * (energy_of_all - count * offset);
}

std::vector<float> mix_channels(std::span<const float> interleaved, std::size_t channels) {
  std::vector<float> mono(interleaved.size() / channels);
  std::vector<float> signs(channels, 1);
  const auto mix = [&](std::span<const float> frames, float* into, double share) {
    const auto average = [&] {
      for (std::size_t i = 0; i < frames.size(); i += channels) {
        const float sum = std::inner_product(signs.begin(), signs.end(), &frames[i], 0.0F);
        into[i / channels] = sum / static_cast<float>(channels);
      }
    };
    average();
    if (!channels_cancel(sum_of_squares(frames), {into, frames.size() / channels}, channels, share))
      return;
    signs = signs_beside_loudest(frames, channels);
    average();
  };
  mix(interleaved, mono.data(), cancelling_clip);
  const std::size_t stretch = std::max<std::size_t>(1, stretch_samples / channels);
  for (std::size_t i = 0; i < mono.size(); i += stretch) {
    mix(interleaved.subspan(i * channels, std::min(stretch, mono.size() - i) * channels), &mono[i],
        cancelling_stretch);
  }
  return mono;
}

}  // namespace badline::detail
