#include "dsp/stage.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace badline::detail {
namespace {

std::size_t block_of(const Kernel& kernel) {
  if (kernel.block_samples() == 0) fail("a kernel's block_samples is 0, and must be 1 or more");
  return kernel.block_samples();
}

/// Runs the whole blocks among the samples, and says how many samples that was.
std::size_t run_blocks(Kernel& kernel, std::size_t block, std::span<float> samples) {
  const std::size_t size = block == 1 ? samples.size() : block;
  std::size_t done = 0;
  for (; size > 0 && done + size <= samples.size(); done += size) {
    kernel.process(samples.subspan(done, size));
  }
  return done;
}

/// Runs the last samples, and then silence. `output` gets what comes out after the first `skipped`.
void run_to_the_end(Kernel& kernel, std::size_t block, std::vector<float> last, std::size_t skipped,
                    std::span<float> output) {
  kernel.end_after(last.size());
  last.resize((skipped + output.size() + block - 1) / block * block);
  run_blocks(kernel, block, last);
  std::copy_n(last.data() + skipped, output.size(), output.data());
}

class KernelStage : public Stage {
 public:
  explicit KernelStage(std::unique_ptr<Kernel> kernel)
      : kernel_(std::move(kernel)),
        block_(block_of(*kernel_)),
        delay_(kernel_->delay_samples()),
        to_skip_(delay_) {}

  Timing timing() const override {
    return {static_cast<std::int64_t>(block_), static_cast<std::int64_t>(delay_)};
  }

  void reserve(std::size_t inputs, std::size_t) override {
    if (block_ > 1) held_.reserve(inputs + block_);
  }

  std::span<float> push(std::span<float> input) override {
    if (block_ > 1) {
      forget_what_was_run();
      held_.insert(held_.end(), input.begin(), input.end());
      input = held_;
    }
    const std::size_t done = run_blocks(*kernel_, block_, input);
    if (block_ > 1) run_ = done;
    const std::size_t skipped = std::min(to_skip_, done);
    to_skip_ -= skipped;
    return input.subspan(skipped, done - skipped);
  }

  void finish(std::span<float> rest) override {
    forget_what_was_run();
    run_to_the_end(*kernel_, block_, std::move(held_), to_skip_, rest);
  }

  Value::Map measurements() const override { return kernel_->measurements(); }

 private:
  void forget_what_was_run() { held_.erase(held_.begin(), held_.begin() + run_); }

  std::unique_ptr<Kernel> kernel_;
  std::size_t block_;
  std::size_t delay_;
  std::size_t to_skip_;
  std::vector<float> held_;
  std::size_t run_ = 0;  ///< Of those held.
};

std::int64_t floor_of_ratio(__int128 above, std::int64_t below) {
  return static_cast<std::int64_t>(above / below - (above % below < 0));
}

}  // namespace

void run_aligned(Kernel& kernel, std::span<float> samples) {
  const std::size_t block = block_of(kernel);
  const std::size_t delay = kernel.delay_samples();
  const std::size_t done = run_blocks(kernel, block, samples);
  std::vector<float> last(samples.begin() + done, samples.end());
  const std::size_t early = std::min(delay, done);
  std::shift_left(samples.begin(), samples.begin() + done, static_cast<std::ptrdiff_t>(early));
  run_to_the_end(kernel, block, std::move(last), delay - early, samples.subspan(done - early));
}

std::int64_t Timing::ready(std::int64_t inputs) const {
  const __int128 passed = floor_of_ratio(inputs, block) * block - delay;
  return floor_of_ratio(passed * up, down);
}

std::unique_ptr<Stage> stage_of(std::unique_ptr<Kernel> kernel) {
  return std::make_unique<KernelStage>(std::move(kernel));
}

}  // namespace badline::detail
