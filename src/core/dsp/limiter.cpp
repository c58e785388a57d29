#include "dsp/limiter.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/levels.hpp"

namespace badline::detail {

Limiter::Limiter(float limit, int sample_rate, const char* gain_name)
    : limit_(limit), recovery_(db_to_amplitude(60.0 / sample_rate)), gain_name_(gain_name) {}

void Limiter::process(std::span<float> samples) {
  if (finite_peak(samples) <= limit_ && gain_ == 1) return;
  for (float& sample : samples) {
    gain_ = std::min(1.0, gain_ * recovery_);
    if (const double size = std::abs(sample); size * gain_ > limit_) gain_ = limit_ / size;
    lowest_gain_ = std::min(lowest_gain_, gain_);
    limited_ += gain_ < 1;
    sample = static_cast<float>(sample * gain_);
  }
}

Value::Map Limiter::measurements() const {
  if (limited_ == 0) return {};
  return {{gain_name_, amplitude_to_db(lowest_gain_)}, {"limited_samples", limited_}};
}

}  // namespace badline::detail
