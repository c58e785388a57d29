#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>

#include "badline/spec_augment.hpp"
#include "features/shared.hpp"

// SpecAugment's geometry, for the CPU and the GPU alike. It takes integer arithmetic and lone
// double-precision products only, so both arrive at the same cells.
namespace badline::detail {

/// Of each kind.
constexpr int max_masks = 128;

struct MaskSpan {
  int begin;
  int end;

  BADLINE_HOST_DEVICE bool holds(int index) const { return index >= begin && index < end; }
};

/// A place between frame `frame` and the next. When `fraction` is 0, there may be no next.
struct alignas(8) WarpSource {
  int frame;
  float fraction;

  BADLINE_HOST_DEVICE float blend(float here, float next) const {
    return fraction == 0 ? here : here + fraction * (next - here);
  }
};

/// Moves frame `from` to `to`, stretching each side evenly. Frames 0 and `last` stay.
struct TimeWarp {
  int from = 0;
  int to = 0;
  int last = 0;

  BADLINE_HOST_DEVICE bool moves() const { return from != to; }

  BADLINE_HOST_DEVICE WarpSource source(int frame) const {
    if (!moves()) return {frame, 0};
    const bool left = frame < to;
    const std::int64_t scaled =
        left ? std::int64_t{frame} * from : std::int64_t{frame - to} * (last - from);
    const int stretch = left ? to : last - to;
    return {(left ? 0 : from) + static_cast<int>(scaled / stretch),
            static_cast<float>(scaled % stretch) / static_cast<float>(stretch)};
  }
};

/// SpecAugmentOptions as plain data. The default changes nothing.
struct MaskPlan {
  int freq_masks = 0;
  int freq_width = 0;
  int time_masks = 0;
  int time_warp = 0;
  double time_width = 0;
  bool mean_fill = false;

  BADLINE_HOST_DEVICE MaskSpan freq_mask(std::uint64_t seed, int index, int mels) const {
    return span(seed, 1 + 2 * index, freq_width, mels);
  }

  BADLINE_HOST_DEVICE MaskSpan time_mask(std::uint64_t seed, int index, int frames) const {
    return span(seed, 2 + 2 * index, time_width < 1 ? time_width * frames : time_width, frames);
  }

  /// A clip too short to keep both ends clear of the warp is not warped.
  BADLINE_HOST_DEVICE TimeWarp warp(std::uint64_t seed, int frames) const {
    const int places = frames - 2 * (time_warp + 1);
    if (time_warp == 0 || places <= 0) return {};
    const std::uint64_t bits = draw(seed, 0);
    const int from = time_warp + 1 + scaled(bits >> 32, places);
    return {from, from - time_warp + scaled(bits, 2 * time_warp + 1), frames - 1};
  }

 private:
  /// SplitMix64's nth output. Any thread can make any draw, and adding masks moves no other.
  BADLINE_HOST_DEVICE static std::uint64_t draw(std::uint64_t seed, int n) {
    std::uint64_t bits = seed + static_cast<std::uint64_t>(n + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
  }

  /// floor(U * limit), where the low 32 bits make U.
  BADLINE_HOST_DEVICE static int scaled(std::uint64_t bits, double limit) {
    return static_cast<int>(static_cast<std::uint32_t>(bits) * 0x1p-32 * limit);
  }

  BADLINE_HOST_DEVICE static MaskSpan span(std::uint64_t seed, int n, double limit, int size) {
    const std::uint64_t bits = draw(seed, n);
    const int width = scaled(bits >> 32, limit < size ? limit : size);
    const int begin = scaled(bits, size - width);
    return {begin, begin + width};
  }
};

constexpr int max_mask_frames = 1'000'000;

inline MaskPlan make_mask_plan(const SpecAugmentOptions& options) {
  require_within("freq_masks", options.freq_masks, 0, max_masks);
  require_within("freq_width", options.freq_width, 0, max_feature_rows);
  require_within("time_masks", options.time_masks, 0, max_masks);
  require_within("time_warp", options.time_warp, 0, max_mask_frames);
  require_among("fill", options.fill, {"zero", "mean"});
  // 1 could mean one frame or the whole clip.
  const double width = options.time_width;
  const bool in_frames = width >= 2 && width <= max_mask_frames && width == std::floor(width);
  if (!in_frames && !(width >= 0 && width < 1)) {
    char digits[32];
    char* end = std::to_chars(digits, digits + sizeof digits, width).ptr;
    throw UsageError("time_width is " + std::string(digits, end) +
                     ", but must be a fraction from 0 to below 1, or whole frames from 2 to " +
                     std::to_string(max_mask_frames));
  }
  return {options.freq_masks,    options.freq_width, options.time_masks, options.time_warp, width,
          options.fill == "mean"};
}

}  // namespace badline::detail
