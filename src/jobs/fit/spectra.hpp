#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace badline::detail::matching {

/// Audio is measured at 8 kHz if it has no more, and else at 16 kHz.
inline int analysis_rate(int sample_rate) { return sample_rate <= 8000 ? 8000 : 16000; }

/// Power spectra of 32 ms under a Hann window, every 20 ms. A frame's bins add up to its power.
class Spectra {
 public:
  static constexpr double bin_hz = 31.25;
  static constexpr std::size_t hop_ms = 20;
  static constexpr std::size_t frame_ms = 32;

  /// At 8 or 16 kHz.
  Spectra(std::span<const float> samples, int sample_rate);

  std::size_t size() const { return powers_.size(); }
  std::size_t bins() const { return bins_; }
  double power(std::size_t frame) const { return powers_[frame]; }
  std::span<const float> operator[](std::size_t frame) const {
    return std::span(values_).subspan(frame * bins_, bins_);
  }
  /// The power of `count` bins from `first` on.
  double band(std::size_t frame, std::size_t first, std::size_t count) const;
  std::vector<float> mean(std::span<const std::size_t> frames) const;
  /// For each bin, its mean square over its squared mean. Steady noise of any colour has 2.
  std::vector<float> unsteadiness(std::span<const std::size_t> frames) const;

 private:
  std::size_t bins_;
  std::vector<float> values_;
  std::vector<double> powers_;
};

}  // namespace badline::detail::matching
