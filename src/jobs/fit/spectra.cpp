#include "fit/spectra.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "dsp/fft.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail::matching {
namespace {

/// A Hann window with each value twice, scaled so that the bins of `Spectra` add up to a power.
std::vector<float> paired_window(std::size_t size) {
  const auto length = static_cast<double>(size);
  const double gain = 1 / (length * std::sqrt(2 * 0.375));
  std::vector<float> window;
  for (std::size_t i = 0; i < size; ++i) {
    const double sine = std::sin(std::numbers::pi * static_cast<double>(i) / length);
    window.insert(window.end(), 2, static_cast<float>(gain * sine * sine));
  }
  return window;
}

}  // namespace

Spectra::Spectra(std::span<const float> samples, int sample_rate)
    : bins_(sample_rate * frame_ms / 2000) {
  const std::size_t length = 2 * bins_;
  const std::size_t hop = sample_rate * hop_ms / 1000;
  const std::size_t frames = samples.size() < length ? 0 : (samples.size() - length) / hop + 1;
  const std::vector<float> window = paired_window(length);
  const Fft& fft = Fft::of_size(length);
  AlignedFloats in(2 * length);
  AlignedFloats out(2 * length);
  values_.resize((frames + 1) * bins_);
  // One complex transform does two frames, as its real and imaginary parts.
  for (std::size_t frame = 0; frame < frames; frame += 2) {
    interleave(samples.subspan(frame * hop, length),
               &samples[std::min(frame + 1, frames - 1) * hop], in.data());
    multiply(in.span(), window.data());
    fft.forward(in.data(), out.data());
    float* const first = &values_[frame * bins_];
    float* const second = first + bins_;
    const float* up = out.data() + 2;
    const float* down = out.data() + 2 * length - 2;
    for (std::size_t bin = 1; bin < bins_; ++bin, up += 2, down -= 2) {
      first[bin] = (up[0] + down[0]) * (up[0] + down[0]) + (up[1] - down[1]) * (up[1] - down[1]);
      second[bin] = (up[0] - down[0]) * (up[0] - down[0]) + (up[1] + down[1]) * (up[1] + down[1]);
    }
  }
  for (std::size_t frame = 0; frame < frames; ++frame) powers_.push_back(sum_of((*this)[frame]));
}

double Spectra::band(std::size_t frame, std::size_t first, std::size_t count) const {
  const float* const start = &values_[frame * bins_ + first];
  return std::accumulate(start, start + count, 0.0F);
}

std::vector<float> Spectra::mean(std::span<const std::size_t> frames) const {
  std::vector<float> sum(bins_);
  for (const std::size_t frame : frames) {
    add_scaled(sum, (*this)[frame], 1 / static_cast<float>(frames.size()));
  }
  return sum;
}

std::vector<float> Spectra::unsteadiness(std::span<const std::size_t> frames) const {
  std::vector<float> scales = mean(frames);
  for (float& scale : scales) scale = scale > 1e-20F ? 1 / scale : 0;
  std::vector<float> sum(bins_);
  std::vector<float> square(bins_);
  for (const std::size_t frame : frames) {
    std::ranges::copy((*this)[frame], square.begin());
    multiply(square, scales.data());
    multiply(square, square.data());
    add_scaled(sum, square, 1 / static_cast<float>(frames.size()));
  }
  return sum;
}

}  // namespace badline::detail::matching
