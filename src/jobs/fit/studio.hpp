#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "badline/bank.hpp"
#include "fit/line.hpp"

namespace badline::detail::matching {

/// Puts the user's clean speech through recipes, and measures it as the calls were.
class Studio {
 public:
  /// `speech` is at the recipe's rate. `tick` is called after each take, and may throw.
  Studio(std::vector<std::vector<float>> speech, int sample_rate, int threads,
         std::function<void()> tick);

  int sample_rate() const { return sample_rate_; }
  void set_noise(Bank noise) { noise_ = std::move(noise); }
  bool has_noise() const { return !noise_.empty(); }
  /// The suppressor is an optional library.
  bool can_denoise() const { return can_denoise_; }

  /// Draws `first` to `first + count`. Each number has its own clip and values, in any take.
  std::vector<MarkedStretch> take(const std::string& yaml, std::size_t first, std::size_t count);
  std::vector<MarkedStretch> take(CallLine line, std::size_t first, std::size_t count);

 private:
  std::vector<MarkedStretch> take(const std::string& yaml, std::size_t first, std::size_t count,
                                  const std::vector<std::vector<float>>& clips);

  std::vector<std::vector<float>> speech_;
  /// The suppressor costs more than all other steps and runs first, so its output is kept.
  std::vector<std::vector<float>> denoised_;
  int sample_rate_;
  int threads_;
  std::function<void()> tick_;
  Bank noise_;
  bool can_denoise_ = true;
};

}  // namespace badline::detail::matching
