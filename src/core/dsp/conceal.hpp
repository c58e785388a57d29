#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace badline::detail {

/// Fills gaps by repeating the last pitch period before them, at any sample rate and with no delay.
/// As in G.711 Appendix I, the fill fades out from 10 to 60 ms, and blends into what follows.
class Concealer {
 public:
  explicit Concealer(int sample_rate);

  /// Must see all the samples that arrived, and blends the end of a gap into them.
  void pass(std::span<float> samples);
  /// Fills in for samples that were lost.
  void fill(std::span<float> samples);
  /// The same for a codec's frame. Once the gap has faded out, each frame is the same as the last,
  /// down to the signs of its zeros, which the pinned audio holds.
  void fill_frame(std::span<float> frame);

 private:
  struct Gap {
    std::vector<float> cycle;
    std::size_t blend = 0;
    float step = 0;
    std::size_t length = 0;
    std::size_t age = 0;  ///< Samples since its start.

    float ramp(std::size_t i) const { return static_cast<float>(i + 1) / (blend + 1); }
  };

  std::size_t pitch_period(const float* end);
  void open_gap();
  float filling(const Gap& gap, std::size_t i) const;
  void remember(std::span<const float> samples);

  std::size_t rate_;
  std::size_t history_;
  std::vector<float> played_;  ///< Longer than the history, so that it is seldom moved.
  std::size_t played_end_;
  std::vector<float> correlations_;
  /// The newest is last. With the shortest packets, three can still be blending behind it.
  std::array<Gap, 4> gaps_;
  bool in_gap_ = false;
};

}  // namespace badline::detail
