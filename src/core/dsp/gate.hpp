#pragma once

#include <vector>

#include "badline/kernel.hpp"

namespace badline::detail {

/// The power of a short block, without its offset.
double block_variance(std::span<const float> samples);

/// A voice detector that turns pauses down. It judges each 10 ms by their power, less any DC
/// offset, and starts out closed. The gain moves in straight lines, and is exactly 1 while open.
class NoiseGate : public Kernel {
 public:
  struct Settings {
    double threshold_power;
    float closed_gain;
    double attack_ms;
    double hold_ms;
    double release_ms;
  };

  NoiseGate(const Settings& settings, int sample_rate);

  std::size_t block_samples() const override { return counts_.size(); }
  void process(std::span<float> block) override;

  /// `closed_share`: of the blocks so far, those with neither speech nor a hold after speech.
  Value::Map measurements() const override;

 private:
  void move_gain(std::span<float> samples, float target, float slope);

  double threshold_power_;
  float closed_gain_;
  float rise_;  ///< Of the gain, per sample.
  float fall_;
  std::size_t hold_;
  std::vector<float> counts_;  ///< 1, 2, 3 and so on.
  std::vector<float> gains_;

  float gain_;
  std::size_t hold_left_ = 0;
  std::size_t blocks_ = 0;
  std::size_t closed_blocks_ = 0;
};

}  // namespace badline::detail
