#include "badline/samples.hpp"

#include "base/fail.hpp"
#include "dsp/resample.hpp"

namespace badline {

void check_sample_rate(int sample_rate) {
  if (sample_rate < min_sample_rate || sample_rate > max_sample_rate) {
    detail::fail<AudioError>("the sample rate is {} Hz, and must be from {} to {}", sample_rate,
                             min_sample_rate, max_sample_rate);
  }
}

std::vector<float> resample(std::span<const float> samples, int from_rate, int to_rate) {
  check_sample_rate(from_rate);
  check_sample_rate(to_rate);
  const std::size_t size = detail::resampled_size(samples.size(), from_rate, to_rate);
  if (size > max_clip_samples) {
    detail::fail<AudioError>("the clip would have more than {} samples", max_clip_samples);
  }
  return detail::resample(samples, from_rate, to_rate, size);
}

}  // namespace badline
