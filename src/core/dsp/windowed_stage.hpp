#pragma once

#include "dsp/polyphase.hpp"
#include "dsp/stage.hpp"

namespace badline::detail {

/// Streams a filter that has no state, since each output depends only on the input around its own
/// time. The filter reads a window that slides along the input, as it would read a whole clip.
class WindowedStage : public Stage {
 public:
  /// No output depends on input further than `timing.delay` from its own time.
  WindowedStage(const Timing& timing, std::size_t run) : timing_(timing), run_(run) {}

  Timing timing() const override { return timing_; }
  void reserve(std::size_t inputs, std::size_t outputs) override;
  std::span<float> push(std::span<float> input) override;
  void finish(std::span<float> rest) override;

 protected:
  /// The input so far, with silence for what is to come or is no longer needed.
  SampleSource window();
  /// Makes the outputs from `first` on. Both that and their number are multiples of `run`.
  virtual void render(std::size_t first, std::span<float> output) = 0;

 private:
  std::span<float> next(std::size_t count);

  Timing timing_;
  std::size_t run_;
  std::vector<float> held_;  ///< The input from `held_from_` on, and silence after `taken_`.
  std::ptrdiff_t held_from_ = 0;
  std::ptrdiff_t taken_ = 0;
  std::vector<float> edge_;
  std::vector<float> output_;
  std::size_t given_ = 0;
};

}  // namespace badline::detail
