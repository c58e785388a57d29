#pragma once

#include <span>
#include <vector>

#include "badline/profile.hpp"

namespace badline::detail::matching {

/// Takes one side a piece at a time, leaves out its hold silence, and measures the rest in
/// stretches of about ten seconds, so that long calls and short clips can be compared.
class SideMeter {
 public:
  explicit SideMeter(int sample_rate) : sample_rate_(sample_rate) {}

  void add(std::span<const float> samples);
  /// Without stretches far below the side's own speech, which are crosstalk.
  std::vector<MarkedStretch> finish();
  double talk_s() const { return talk_s_; }

 private:
  void measure(std::size_t count);

  int sample_rate_;
  std::vector<float> talk_;
  std::vector<MarkedStretch> stretches_;
  double talk_s_ = 0;
};

}  // namespace badline::detail::matching
