#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "badline/progress.hpp"

namespace badline::detail {

/// `threads`, or for 0 the number of cores that this process may run on.
int thread_count(int threads);

/// Calls `work` for each index below `count`, starting them in order, on the calling thread and
/// others that end before this returns. If any throw, the rest are not started, and the exception
/// of the lowest index is rethrown.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work,
                  const Progress& progress = {});

/// `parallel_for`, for work of a microsecond or so, which threads take many indices at a time.
template <class Work>
void parallel_batches(std::size_t count, int threads, const Work& work) {
  constexpr std::size_t batch = 1024;
  parallel_for((count + batch - 1) / batch, threads, [&](std::size_t index) {
    for (std::size_t i = index * batch; i < std::min((index + 1) * batch, count); ++i) work(i);
  });
}

}  // namespace badline::detail
