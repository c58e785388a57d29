// Overlap-save with the response in equal partitions, so that the transforms stay small enough for
// the first-level cache. The clip's two halves ride through them as the real and imaginary parts.
#include "dsp/convolve.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "dsp/fft.hpp"
#include "dsp/polyphase.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

std::size_t partition_size(std::size_t taps) {
  if (taps <= 256) return 256;
  return std::max<std::size_t>(1024, std::bit_ceil(taps / 16));
}

}  // namespace

std::vector<float> convolved(std::span<const float> input, std::span<const float> response,
                             std::size_t centre) {
  std::vector<float> samples(input.size());
  if (samples.empty()) return samples;
  response = response.first(std::min(response.size(), samples.size() + centre));
  const std::size_t block = partition_size(response.size());
  const std::size_t partitions = (response.size() + block - 1) / block;
  const std::size_t floats = 4 * block;
  const Fft& fft = Fft::of_size(2 * block);

  // Spectra a power of two apart would all compete for the same few sets of the cache.
  const std::size_t stride = floats + 80;
  AlignedFloats work((2 + 2 * partitions) * stride);
  float* const time = work.data();
  float* const spectrum = time + stride;
  float* const history = spectrum + stride;
  float* const filters = history + partitions * stride;

  std::vector<float> real(block);
  std::vector<float> imaginary(block);
  std::vector<const float*> filter_spectra(partitions);
  const SampleSource taps = zero_padded(response);
  std::fill_n(time, floats, 0.0F);
  for (std::size_t p = 0; p < partitions; ++p) {
    interleave({taps(p * block, block), block}, imaginary.data(), time);
    scale({time, 2 * block}, 0.5F / static_cast<float>(block));
    fft.forward(time, filters + p * stride);
    filter_spectra[p] = filters + p * stride;
  }

  const std::size_t blocks = (samples.size() + 2 * block - 1) / (2 * block);
  const std::size_t half = blocks * block;
  const SampleSource first_half = zero_padded(input);
  const SampleSource second_half = zero_padded(input);
  std::vector<const float*> input_spectra(partitions);
  for (std::size_t step = 0; step < blocks + partitions - 1; ++step) {
    const std::ptrdiff_t start = (static_cast<std::ptrdiff_t>(step) + 1 - partitions) * block;
    const std::ptrdiff_t window = start + centre - block;
    interleave({first_half(window, 2 * block), 2 * block}, second_half(window + half, 2 * block),
               time);
    fft.forward(time, history + step % partitions * stride);
    if (start < 0) continue;

    for (std::size_t p = 0; p < partitions; ++p) {
      input_spectra[p] = history + (step - p) % partitions * stride;
    }
    sum_complex_products(input_spectra, filter_spectra, {spectrum, floats});
    fft.inverse(spectrum, time);
    deinterleave({time + 2 * block, 2 * block}, real.data(), imaginary.data());
    const auto store = [&](const std::vector<float>& part, std::size_t position) {
      if (position >= samples.size()) return;
      std::copy_n(part.data(), std::min(block, samples.size() - position), &samples[position]);
    };
    store(real, start);
    store(imaginary, start + half);
  }
  return samples;
}

}  // namespace badline::detail
