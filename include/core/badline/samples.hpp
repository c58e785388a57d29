#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace badline {

inline constexpr int min_sample_rate = 1000;
inline constexpr int max_sample_rate = 768000;
/// No clip may have more: 37 hours at 16 kHz.
inline constexpr std::size_t max_clip_samples = std::size_t{1} << 31;

/// Throws AudioError unless the rate is within those limits.
void check_sample_rate(int sample_rate);

/// Mono audio with full scale at 1.
struct Audio {
  std::vector<float> samples;
  int sample_rate = 0;

  double duration_s() const { return static_cast<double>(samples.size()) / sample_rate; }
};

/// Changes the sample rate with no delay, giving round(size * to_rate / from_rate) samples. Flat
/// within 0.1 dB up to 0.9 of the lower Nyquist frequency, with aliases 80 dB down.
std::vector<float> resample(std::span<const float> samples, int from_rate, int to_rate);

}  // namespace badline
