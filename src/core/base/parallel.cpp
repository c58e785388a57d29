#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/fail.hpp"

namespace badline::detail {

int thread_count(int threads) {
  constexpr int max_threads = 1024;
  if (threads < 0 || threads > max_threads) {
    fail("threads is {}; give 1 to {}, or 0 for all cores", threads, max_threads);
  }
  if (threads > 0) return threads;
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work,
                  const Progress& progress) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_index = count;

  const auto run = [&](bool reports) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
        const std::size_t finished = ++done;
        if (reports && finished < count && !progress(finished, count)) throw Cancelled();
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };

  {
    const auto wanted = std::min<std::size_t>(thread_count(threads), count);
    std::vector<std::jthread> others;
    while (others.size() + 1 < wanted) others.emplace_back(run, false);
    run(static_cast<bool>(progress));
  }
  if (failure) std::rethrow_exception(failure);
  if (progress && !progress(count, count)) throw Cancelled();
}

}  // namespace badline::detail
