#pragma once

#include <algorithm>
#include <cstddef>

#include "base/parallel.hpp"

namespace badline::detail {

/// `parallel_for`, for work of a microsecond or so, which threads take many indices at a time.
template <class Work>
void parallel_batches(std::size_t count, int threads, const Work& work) {
  constexpr std::size_t batch = 1024;
  parallel_for((count + batch - 1) / batch, threads, [&](std::size_t index) {
    for (std::size_t i = index * batch; i < std::min((index + 1) * batch, count); ++i) work(i);
  });
}

}  // namespace badline::detail
