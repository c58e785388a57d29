#pragma once

#include <span>
#include <vector>

#include "badline/profile.hpp"

namespace badline::detail::matching {

/// Leaves the SNR and the marks of the pauses unmeasured.
void forget_pauses(std::span<double> marks);

/// Takes one side a piece at a time, leaves out its hold silence, and measures the rest in
/// stretches of about ten seconds, so that long calls and short clips can be compared.
class SideMeter {
 public:
  /// A stretch with less than `shortest_pause_s` of pause has no SNR and no marks of its pauses.
  explicit SideMeter(int sample_rate, double shortest_pause_s = 0)
      : sample_rate_(sample_rate), shortest_pause_s_(shortest_pause_s) {}

  void add(std::span<const float> samples);
  /// Without stretches far below the side's own speech, which are crosstalk.
  std::vector<MarkedStretch> finish();
  double talk_s() const { return talk_s_; }

 private:
  void measure(std::size_t count);

  int sample_rate_;
  double shortest_pause_s_;
  std::vector<float> talk_;
  std::vector<MarkedStretch> stretches_;
  double talk_s_ = 0;
};

}  // namespace badline::detail::matching
