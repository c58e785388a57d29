#pragma once

#include <cstddef>
#include <span>

namespace badline::detail {

/// An effect that takes audio a block at a time and keeps its own state, so that a whole clip and a
/// live stream run the same code.
class BlockKernel {
 public:
  BlockKernel() = default;
  BlockKernel(const BlockKernel&) = delete;
  BlockKernel& operator=(const BlockKernel&) = delete;
  virtual ~BlockKernel() = default;

  virtual std::size_t block_samples() const = 0;
  /// By how much the output trails the input.
  virtual std::size_t delay_samples() const = 0;
  /// Puts the next block of output in the place of the next block of input.
  virtual void process(std::span<float> block) = 0;
};

/// Puts a whole clip through a new kernel, and takes the delay out.
void run_aligned(BlockKernel& kernel, std::span<float> samples);

}  // namespace badline::detail
