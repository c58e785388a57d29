#include "dsp/convolve.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "dsp/polyphase.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

/// Spectra a power of two apart would all compete for the same few sets of the cache.
constexpr std::size_t spectrum_gap = 80;

/// Small enough for the transforms to stay in the first-level cache.
std::size_t partition_size(std::size_t taps) {
  if (taps <= 256) return 256;
  return std::max<std::size_t>(1024, std::bit_ceil(taps / 16));
}

}  // namespace

Convolver::Convolver(std::span<const float> response, std::size_t block, Signals signals)
    : block_(block),
      is_pair_(signals == Signals::two),
      spectrum_floats_(is_pair_ ? 4 * block : (2 * block + 2 + 63) / 64 * 64),
      fft_(is_pair_ ? Fft::of_size(2 * block) : Fft::of_real_size(2 * block)),
      filters_((response.size() + block - 1) / block),
      work_((2 + 2 * partitions()) * (spectrum_floats_ + spectrum_gap)) {
  inputs_.reserve(partitions());
  float* const time = buffer(0);
  const std::vector<float> zeros(block);
  const SampleSource taps = zero_padded(response);
  // A real signal's spectrum is padded to whole vectors, which must not hold NaN or denormals.
  std::fill_n(time, is_pair_ ? 4 * block : work_.size(), 0.0F);
  for (std::size_t p = 0; p < partitions(); ++p) {
    const std::span part(taps(p * block, block), block);
    if (is_pair_) {
      interleave(part, zeros.data(), time);
    } else {
      std::ranges::copy(part, time);
    }
    scale({time, 2 * block}, 0.5F / static_cast<float>(block));
    float* const filter = buffer(2 + partitions() + p);
    fft_.forward(time, filter);
    filters_[p] = filter;
  }
}

float* Convolver::buffer(std::size_t index) {
  return work_.data() + index * (spectrum_floats_ + spectrum_gap);
}

void Convolver::push(const float* first, const float* second) {
  float* const newest = buffer(2 + pushed_++ % partitions());
  if (is_pair_) {
    interleave({first - block_, 2 * block_}, second - block_, buffer(0));
  } else {
    std::copy_n(first - block_, 2 * block_, buffer(0));
  }
  fft_.forward(buffer(0), newest);
  if (inputs_.size() == partitions()) inputs_.pop_back();
  inputs_.insert(inputs_.begin(), newest);
}

void Convolver::pull(float* first, float* second) {
  sum_complex_products(inputs_, filters_, {buffer(1), spectrum_floats_});
  fft_.inverse(buffer(1), buffer(0));
  if (is_pair_) return deinterleave({buffer(0) + 2 * block_, 2 * block_}, first, second);
  std::copy_n(buffer(0) + block_, block_, first);
}

std::vector<float> convolved(std::span<const float> input, std::span<const float> response,
                             std::size_t centre) {
  std::vector<float> samples(input.size());
  if (samples.empty()) return samples;
  response = response.first(std::min(response.size(), samples.size() + centre));
  const std::size_t block = partition_size(response.size());
  Convolver convolver(response, block);
  const std::size_t partitions = convolver.partitions();

  // The clip's two halves are the two signals.
  std::vector<float> real(block);
  std::vector<float> imaginary(block);
  const std::size_t blocks = (samples.size() + 2 * block - 1) / (2 * block);
  const std::size_t half = blocks * block;
  const SampleSource first_half = zero_padded(input);
  const SampleSource second_half = zero_padded(input);
  for (std::size_t step = 0; step < blocks + partitions - 1; ++step) {
    const std::ptrdiff_t start = (static_cast<std::ptrdiff_t>(step) + 1 - partitions) * block;
    const std::ptrdiff_t window = start + centre - block;
    convolver.push(first_half(window, 2 * block) + block,
                   second_half(window + half, 2 * block) + block);
    if (start < 0) continue;
    convolver.pull(real.data(), imaginary.data());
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
