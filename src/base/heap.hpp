#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace badline::detail {

inline constexpr std::size_t largest_kept_buffer = std::size_t{16} << 20;

/// glibc hands freed clip-sized buffers back to the system, and faulting them in again for the next
/// clip costs more than most steps do. It stops doing so once it has seen a larger block freed
/// (mallopt(3), M_MMAP_THRESHOLD), so this shows it one. A program's own malloc settings stand.
inline void keep_freed_buffers() {
  void* volatile block = std::malloc(largest_kept_buffer);
  std::free(block);
}

/// Reserves room, in huge pages if it is too large for the heap to keep: for an hour of audio,
/// small pages cost more to fault in than to fill.
inline void reserve_samples(std::vector<float>& samples, std::size_t size) {
  samples.reserve(size);
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = samples.data();
  std::size_t bytes = size * sizeof(float);
  if (bytes > largest_kept_buffer && std::align(huge_page, huge_page, start, bytes)) {
    ::madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
}

}  // namespace badline::detail
