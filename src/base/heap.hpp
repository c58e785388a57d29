#pragma once

#include <cstddef>
#include <cstdlib>

namespace badline::detail {

/// glibc hands freed clip-sized buffers back to the system, and faulting them in again for the next
/// clip costs more than most steps do. It stops doing so once it has seen a larger block freed
/// (mallopt(3), M_MMAP_THRESHOLD), so this shows it one. A program's own malloc settings stand.
inline void keep_freed_buffers() {
  constexpr std::size_t largest_kept = std::size_t{16} << 20;
  void* volatile block = std::malloc(largest_kept);
  std::free(block);
}

}  // namespace badline::detail
