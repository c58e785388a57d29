#include "dsp/windowed_stage.hpp"

#include <algorithm>

namespace badline::detail {

void WindowedStage::reserve(std::size_t inputs, std::size_t outputs) {
  held_.reserve(inputs + 2 * (timing_.delay + timing_.down / timing_.up + 2));
  // A rehearsal on silence brings the filter's own buffers to their full size.
  next(outputs + run_);
  given_ = 0;
}

std::span<float> WindowedStage::push(std::span<float> input) {
  const Timing back{.up = timing_.down, .down = timing_.up};
  const std::ptrdiff_t spent = std::clamp<std::ptrdiff_t>(
      back.ready(static_cast<std::int64_t>(given_)) - timing_.delay - held_from_, 0,
      std::ssize(held_));
  held_.erase(held_.begin(), held_.begin() + spent);
  held_from_ += spent;
  held_.insert(held_.end(), input.begin(), input.end());
  const std::size_t ready =
      std::max<std::int64_t>(timing_.ready(held_from_ + std::ssize(held_)), 0);
  return next(ready - given_);
}

void WindowedStage::finish(std::span<float> rest) {
  std::ranges::copy(next(rest.size()), rest.begin());
}

SampleSource WindowedStage::window() {
  return [this](std::ptrdiff_t start, std::size_t count) {
    return read_zero_padded(held_, start - held_from_, count, edge_);
  };
}

std::span<float> WindowedStage::next(std::size_t count) {
  if (count == 0) return {};
  // The runs at either end hold outputs that were given already, or cannot be right yet.
  const std::size_t before = given_ % run_;
  const std::size_t size = (before + count + run_ - 1) / run_ * run_;
  if (output_.size() < size) output_.resize(size);
  render(given_ - before, std::span(output_).first(size));
  given_ += count;
  return std::span(output_).subspan(before, count);
}

}  // namespace badline::detail
