#include "dsp/block_kernel.hpp"

#include <algorithm>
#include <vector>

namespace badline::detail {

void run_aligned(BlockKernel& kernel, std::span<float> samples) {
  const std::size_t size = kernel.block_samples();
  const std::size_t delay = kernel.delay_samples();
  const std::size_t whole = samples.size() / size * size;
  for (std::size_t start = 0; start < whole; start += size) {
    kernel.process(samples.subspan(start, size));
  }
  // The last samples, and silence until the delay is flushed.
  std::vector<float> end(samples.begin() + whole, samples.end());
  end.resize((end.size() + delay + size - 1) / size * size);
  for (std::size_t start = 0; start < end.size(); start += size) {
    kernel.process(std::span(end).subspan(start, size));
  }
  const std::size_t early = std::min(delay, whole);
  std::shift_left(samples.begin(), samples.begin() + whole, static_cast<std::ptrdiff_t>(early));
  const auto rest = samples.subspan(whole - early);
  std::copy_n(end.begin() + (delay - early), rest.size(), rest.begin());
}

}  // namespace badline::detail
