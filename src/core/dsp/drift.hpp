#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "dsp/stage.hpp"

namespace badline::detail {

/// Output j is the input at j * (1 + drift), for a drift within 0.001 of 0. Up to 0.9 of the
/// Nyquist frequency, the error is 60 dB down or more.
std::vector<float> resample_with_drift(std::span<const float> input, double drift);
/// The same for a stream.
Link drifting_link(double drift, int sample_rate);

inline constexpr std::size_t drift_taps = 48;
inline constexpr std::size_t drift_block = 64;

/// Outputs of a filter that changes in a straight line: for output i, its taps are
/// `taps + (offset + i * drift) * slopes`.
struct DriftingBlock {
  const float* input;
  const float* taps;
  const float* slopes;
  float offset;
  float drift;
  std::size_t count;  ///< Up to `drift_block`, which is as far as the output may be written.
  float* output;
};

void run_drifting_filter(const DriftingBlock& block);

}  // namespace badline::detail
