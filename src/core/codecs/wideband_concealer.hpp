#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace badline::detail {

/// Concealment by `conceal_gap` for a 16 kHz codec that has none, in frames of 4 to 40 ms.
class WidebandConcealer {
 public:
  /// Must see every frame that arrived, and blends the end of a gap into it.
  void pass(std::span<float> frame);
  void fill(std::span<float> frame);

 private:
  static constexpr int rate = 16000;
  static constexpr std::size_t history = 640;
  static constexpr std::size_t faded_out = 960;

  /// Conceals the gap so far, and gives its last frame, or the good frame that follows it.
  void mend(std::span<float> frame, bool frame_is_lost) const;
  void remember(std::span<const float> frame);

  /// Longer than the history, so that it is seldom moved.
  std::array<float, 6 * history> played_{};
  std::size_t played_end_ = history;
  std::array<float, history> before_gap_{};
  std::size_t gap_ = 0;
};

}  // namespace badline::detail
