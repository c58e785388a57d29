#pragma once

// This folder is also compiled by the CUDA build, on machines that have none of the project's
// dependencies. So it needs only the standard library, apart from the few functions that
// cuda/check/stand_ins.cpp replaces there.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "badline/error.hpp"
#include "badline/features.hpp"

#ifdef __CUDACC__
#define BADLINE_HOST_DEVICE __host__ __device__ __forceinline__
#define BADLINE_UNROLL _Pragma("unroll")
#else
#define BADLINE_HOST_DEVICE inline
#define BADLINE_UNROLL _Pragma("GCC unroll 32")
#endif

namespace badline::detail {

/// Keeps every index within a clip, of a sample or of a cell, in 32 bits.
constexpr std::int64_t max_clip_values = std::int64_t{1} << 30;
/// Of features that are given to SpecAugment.
constexpr int max_feature_rows = 4096;

inline void require_within(std::string_view name, std::int64_t value, std::int64_t min,
                           std::int64_t max) {
  if (value >= min && value <= max) return;
  throw UsageError(std::string(name) + " is " + std::to_string(value) + ", but must be from " +
                   std::to_string(min) + " to " + std::to_string(max));
}

inline void require_among(std::string_view name, const std::string& value,
                          std::initializer_list<std::string_view> allowed) {
  if (std::find(allowed.begin(), allowed.end(), value) != allowed.end()) return;
  std::string message = std::string(name) + " is '" + value + "', but must be one of:";
  for (const std::string_view word : allowed) message.append(" ").append(word).append(",");
  message.pop_back();
  throw UsageError(message);
}

inline void require_count(std::string_view things, std::size_t count, std::int64_t needed) {
  if (static_cast<std::int64_t>(count) == needed) return;
  throw UsageError("the batch needs " + std::to_string(needed) + " " + std::string(things) +
                   ", but got " + std::to_string(count));
}

inline void require_lengths(std::span<const std::int64_t> lengths, std::int64_t clips,
                            std::int64_t width) {
  require_count("lengths", lengths.size(), clips);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] >= 0 && lengths[i] <= width) continue;
    require_within("the length of clip " + std::to_string(i), lengths[i], 0, width);
  }
}

inline void require_shape(const FeatureShape& shape) {
  require_within("the number of clips", shape.clips, 0, max_clip_values);
  require_within("the number of mels", shape.mels, 1, max_feature_rows);
  require_within("the number of frames", shape.frames, 0, max_clip_values / shape.mels);
}

/// SpecAugment reads and writes the same memory, or two stretches that lie apart.
inline void require_same_or_apart(const void* in, const void* out, std::size_t bytes) {
  const auto from = reinterpret_cast<std::uintptr_t>(in);
  const auto to = reinterpret_cast<std::uintptr_t>(out);
  if (from != to && from < to + bytes && to < from + bytes) {
    throw UsageError("the output overlaps the features; give the same memory, or separate memory");
  }
}

}  // namespace badline::detail
