#include "dsp/windowed_stage.hpp"

#include <algorithm>

namespace badline::detail {

void WindowedStage::reserve(std::size_t inputs, std::size_t outputs) {
  // A rehearsal on silence brings the filter's own buffers to their full size.
  next(outputs + run_);
  given_ = 0;
  held_.reserve(held_.size() + inputs + 2 * (timing_.delay + timing_.down / timing_.up + 2));
  edge_.reserve(held_.capacity());
}

std::span<float> WindowedStage::push(std::span<float> input) {
  const Timing back{.up = timing_.down, .down = timing_.up};
  const std::ptrdiff_t needed_from = std::clamp<std::ptrdiff_t>(
      back.ready(static_cast<std::int64_t>(given_ - given_ % run_)) - timing_.delay, held_from_,
      taken_);
  held_.resize(taken_ - held_from_);
  held_.erase(held_.begin(), held_.begin() + (needed_from - held_from_));
  held_from_ = needed_from;
  held_.insert(held_.end(), input.begin(), input.end());
  taken_ += std::ssize(input);
  return next(std::max<std::int64_t>(timing_.ready(taken_), 0) - given_);
}

void WindowedStage::finish(std::span<float> rest) {
  std::ranges::copy(next(rest.size()), rest.begin());
}

SampleSource WindowedStage::window() {
  return [this](std::ptrdiff_t start, std::size_t count) {
    start -= held_from_;
    held_.resize(std::max(std::ssize(held_), start + static_cast<std::ptrdiff_t>(count)));
    return read_zero_padded(held_, start, count, edge_);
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
