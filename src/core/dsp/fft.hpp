#pragma once

#include <cstddef>

#include "dsp/aligned.hpp"

struct fftwf_plan_s;

namespace badline::detail {

/// An unnormalised complex FFT whose bits do not depend on what else the process has planned.
/// Buffers hold `size` pairs of real and imaginary parts, aligned as AlignedFloats are; `in` and
/// `out` must differ.
class Fft {
 public:
  /// Plans are kept for the life of the process, and shared between threads.
  static const Fft& of_size(std::size_t size);
  /// From `size` real numbers to the first `size / 2 + 1` bins. Its inverse spoils its input.
  static const Fft& of_real_size(std::size_t size);

  void forward(const float* in, float* out) const;
  void inverse(const float* in, float* out) const;

  Fft(std::size_t size, bool real);

 private:
  bool real_;
  fftwf_plan_s* forward_;
  fftwf_plan_s* inverse_;
};

const char* fftw_version();

}  // namespace badline::detail
