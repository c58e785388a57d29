#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace badline {

/// Samples from `start` up to `end`.
struct SampleRange {
  std::size_t start = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - start; }
  bool operator==(const SampleRange&) const = default;
};

/// Cuts audio into consecutive pieces of at most `max_duration_s` that cover all of it. Each cut is
/// at the middle of the quietest 0.3 s that leaves the piece at least a third of that long, and the
/// rest at least a tenth. Audio that fits is one piece, and no audio is none.
std::vector<SampleRange> cut_at_pauses(std::span<const float> samples, int sample_rate,
                                       double max_duration_s);

}  // namespace badline
