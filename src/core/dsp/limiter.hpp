#pragma once

#include "badline/kernel.hpp"

namespace badline::detail {

/// Keeps a stream within a limit, where a whole clip would be scaled down. It adds no delay: the
/// gain drops at the very sample that is too loud, and comes back by 60 dB a second. Audio within
/// the limit passes untouched.
class Limiter : public Kernel {
 public:
  /// Its deepest cut is measured under the name `gain_name`.
  Limiter(float limit, int sample_rate, const char* gain_name);

  /// Throws AudioError if a sample is not finite.
  void process(std::span<float> samples) override;
  Value::Map measurements() const override;

 private:
  float limit_;
  double recovery_;
  const char* gain_name_;
  double gain_ = 1;
  double lowest_gain_ = 1;
  std::size_t limited_ = 0;
};

}  // namespace badline::detail
