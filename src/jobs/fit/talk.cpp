#include "fit/talk.hpp"

#include <algorithm>
#include <numeric>

#include "dsp/gate.hpp"
#include "fit/spread.hpp"

namespace badline::detail::matching {

namespace {

/// Digital silence around the talk is hold, unless the pauses within it are silent too.
void trim_muted_margins(std::vector<SampleRange>& ranges, std::span<const float> samples,
                        std::size_t tenth) {
  const auto is_muted = [&](std::size_t start) {
    return block_variance(samples.subspan(start, tenth)) < 1e-11;
  };
  std::vector<SampleRange> trimmed = ranges;
  for (SampleRange& range : trimmed) {
    while (range.size() > tenth && is_muted(range.start)) range.start += tenth;
    while (range.size() > tenth && is_muted(range.end - tenth)) range.end -= tenth;
    for (std::size_t start = range.start; start + tenth <= range.end; start += tenth) {
      if (is_muted(start)) return;
    }
  }
  ranges = std::move(trimmed);
}

}  // namespace

std::vector<float> block_powers(std::span<const float> samples, int sample_rate) {
  const std::size_t block = sample_rate / blocks_per_second;
  std::vector<float> powers(samples.size() / block);
  for (std::size_t i = 0; i < powers.size(); ++i) {
    powers[i] =
        std::max(0.0F, static_cast<float>(block_variance(samples.subspan(i * block, block))));
  }
  return powers;
}

std::vector<SampleRange> find_talk(std::span<const float> samples, int sample_rate) {
  constexpr std::size_t hop = 10;    // Blocks in a frame of 20 ms.
  constexpr std::size_t width = 30;  // A frame's power is that of 60 ms.
  constexpr std::size_t second = blocks_per_second / hop;
  constexpr std::size_t least_frames = 10;
  constexpr double faintest_speech = 1e-8;
  const std::vector<float> blocks = block_powers(samples, sample_rate);
  std::vector<double> frames;
  for (std::size_t i = 0; i + width <= blocks.size(); i += hop) {
    frames.push_back(std::accumulate(&blocks[i], &blocks[i] + width, 0.0F) / width);
  }
  if (frames.size() <= least_frames) return {};
  // A click is too short to count as the loudest.
  const double loudest =
      quantile(frames, 1 - static_cast<double>(least_frames) / static_cast<double>(frames.size()));
  std::vector<double> quietest((frames.size() + second - 1) / second + 2, loudest);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    quietest[i / second + 1] = std::min(quietest[i / second + 1], frames[i]);
  }

  const std::size_t rate = sample_rate;
  const std::size_t frame_samples = hop * (rate / blocks_per_second);
  std::vector<SampleRange> ranges;
  std::size_t active = 0;
  const auto drop_if_short = [&] {
    if (!ranges.empty() && active < least_frames) ranges.pop_back();
    active = 0;
  };
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const double floor = *std::min_element(&quietest[i / second], &quietest[i / second] + 3);
    if (frames[i] <= std::max({2 * floor, loudest / 1000, faintest_speech})) continue;
    const std::size_t tenth = (i + 1) * frame_samples * 10 / rate;
    const SampleRange around = {(std::max<std::size_t>(tenth, 3) - 3) * rate / 10,
                                std::min((tenth + 4) * rate / 10, samples.size())};
    if (ranges.empty() || around.start > ranges.back().end + 3 * rate / 10) {
      drop_if_short();
      ranges.push_back(around);
    }
    ranges.back().end = around.end;
    ++active;
  }
  drop_if_short();
  trim_muted_margins(ranges, samples, rate / 10);
  return ranges;
}

}  // namespace badline::detail::matching
