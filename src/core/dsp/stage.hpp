#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "badline/kernel.hpp"

namespace badline::detail {

/// Puts a whole clip through a new kernel, and takes the delay out.
void run_aligned(Kernel& kernel, std::span<float> samples);

/// When a stage's output is ready at the latest.
struct Timing {
  std::int64_t block = 1;  ///< Input is taken in whole blocks,
  std::int64_t delay = 0;  ///< and this much of it is held back.
  std::int64_t up = 1;     ///< The rest gives `up` outputs for every `down` inputs.
  std::int64_t down = 1;

  /// The outputs that `inputs` are sure to bring, which is negative at first.
  std::int64_t ready(std::int64_t inputs) const;
};

/// A part of a stream. What it gives, put end to end, is what its step makes of a whole clip.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  virtual Timing timing() const = 0;
  /// Makes room, so that a push that takes and gives no more than these allocates nothing.
  virtual void reserve(std::size_t inputs, std::size_t outputs) = 0;
  /// Gives the output that is ready, in the input's place or in a buffer of its own.
  virtual std::span<float> push(std::span<float> input) = 0;
  /// After the last push, fills `rest` with the output that is still owed.
  virtual void finish(std::span<float> rest) = 0;
  virtual Value::Map measurements() const { return {}; }
};

std::unique_ptr<Stage> stage_of(std::unique_ptr<Kernel> kernel);

/// A stage and its place in a stream.
struct Link {
  std::unique_ptr<Stage> stage;
  int sample_rate = 0;  ///< Of its input.
  /// For a stage that changes the length: all that it gives, for a call of `length` samples at the
  /// graph's rate. If later stages are to go by the new length, it sets that too.
  std::function<std::size_t(std::size_t& length)> total;
};

}  // namespace badline::detail
