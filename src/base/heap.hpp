#pragma once

#include <sys/mman.h>

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace badline::detail {

inline constexpr std::size_t largest_kept_buffer = std::size_t{16} << 20;

/// glibc hands freed clip-sized buffers back to the system, and faulting them in again for the next
/// clip costs more than most steps do. It stops doing so once it has seen a larger block freed
/// (mallopt(3), M_MMAP_THRESHOLD), so this shows it one. A program's own malloc settings stand.
inline void keep_freed_buffers() {
  static std::atomic<bool> shown = false;
  if (shown.exchange(true)) return;
  void* volatile block = std::malloc(largest_kept_buffer);
  std::free(block);
}

/// Asks for huge pages if the room is too large for the heap to keep: for an hour of audio, small
/// pages cost more to fault in than to fill.
inline void advise_huge_pages(float* samples, std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = samples;
  std::size_t bytes = size * sizeof(float);
  if (bytes > largest_kept_buffer && std::align(huge_page, huge_page, start, bytes)) {
    ::madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
}

/// An empty buffer with room for a clip of `size`.
inline std::vector<float> room_for_samples(std::size_t size) {
  std::vector<float> samples;
  samples.reserve(size);
  advise_huge_pages(samples.data(), size);
  return samples;
}

/// A clip of `size` that holds `samples` from `start`, and is silent elsewhere.
inline std::vector<float> among_silence(std::span<const float> samples, std::size_t start,
                                        std::size_t size) {
  std::vector<float> clip = room_for_samples(size);
  clip.resize(start);
  clip.insert(clip.end(), samples.begin(), samples.end());
  clip.resize(size);
  return clip;
}

inline std::vector<float> silent_samples(std::size_t size) { return among_silence({}, 0, size); }

inline std::vector<float> copy_of_samples(std::span<const float> samples) {
  return among_silence(samples, 0, samples.size());
}

}  // namespace badline::detail
