#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "badline/value.hpp"

namespace badline {

/// An effect that takes audio a piece at a time and keeps its own state, so that a whole clip and a
/// live stream run the same code. A step hands one to `StepContext::run`.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  /// How many samples `process` takes at a time. With 1 it takes any number, and its output must
  /// not depend on how they are cut.
  virtual std::size_t block_samples() const { return 1; }
  /// By how much the output trails the input. That much is cut from the start of the output, and
  /// made up with silence at the end of the input.
  virtual std::size_t delay_samples() const { return 0; }

  /// Puts the next output in the place of the next input. It may run on an audio thread, so it
  /// should not allocate, lock or read files.
  virtual void process(std::span<float> samples) = 0;
  /// Told once how many samples are still to come before that silence, or the rest of a block.
  virtual void end_after(std::size_t /*samples*/) {}

  /// What it adds to its step's trace entry, for the audio so far.
  virtual Value::Map measurements() const { return {}; }
};

using KernelFactory = std::function<std::unique_ptr<Kernel>()>;

}  // namespace badline
