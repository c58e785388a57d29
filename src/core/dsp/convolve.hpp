#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "dsp/fft.hpp"

namespace badline::detail {

/// A FIR filter that works block by block with no delay of its own, by overlap-save with the
/// response in equal partitions.
class Convolver {
 public:
  /// Two signals ride through as the real and imaginary parts, which is the faster way.
  enum class Signals { one, two };

  /// `block` is a power of two, from 16 up.
  Convolver(std::span<const float> response, std::size_t block, Signals signals = Signals::two);

  /// How many blocks of input the output depends on.
  std::size_t partitions() const { return filters_.size(); }
  /// Takes the next block of each signal, which must follow the block before it in memory.
  void push(const float* first, const float* second = nullptr);
  /// Gives the output for the blocks that were pushed last.
  void pull(float* first, float* second = nullptr);

 private:
  float* buffer(std::size_t index);

  std::size_t block_;
  bool is_pair_;
  std::size_t spectrum_floats_;
  const Fft& fft_;
  std::vector<const float*> filters_;
  std::vector<const float*> inputs_;  ///< Their spectra, the newest first.
  AlignedFloats work_;
  std::size_t pushed_ = 0;
};

/// Keeps the length. `response[centre]` is the tap that has no delay.
std::vector<float> convolved(std::span<const float> input, std::span<const float> response,
                             std::size_t centre);

/// Sets `sum` to the sum of the products `a[i] * b[i]`, for arrays of interleaved complex numbers
/// that are aligned, and whose size is a multiple of 64 floats.
void sum_complex_products(std::span<const float* const> a, std::span<const float* const> b,
                          std::span<float> sum);

}  // namespace badline::detail
