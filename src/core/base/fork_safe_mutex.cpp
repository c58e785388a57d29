#include "base/fork_safe_mutex.hpp"

#include <pthread.h>

#include <memory>
#include <vector>

namespace badline::detail {
namespace {

struct LiveMutexes {
  std::mutex guard;
  std::vector<std::shared_mutex*> all;
};

LiveMutexes& live_mutexes() {
  // Never destroyed, so that static mutexes may leave it in any order.
  static LiveMutexes* const live = new LiveMutexes;
  return *live;
}

void lock_before_fork() {
  live_mutexes().guard.lock();
  for (std::shared_mutex* mutex : live_mutexes().all) mutex->lock();
}

void unlock_in_parent() {
  for (std::shared_mutex* mutex : live_mutexes().all) mutex->unlock();
  live_mutexes().guard.unlock();
}

void unlock_in_child() {
  for (std::shared_mutex* mutex : live_mutexes().all) {
#if defined(__SANITIZE_THREAD__)
    mutex->unlock();  // Tells ThreadSanitizer that the lock is free.
#endif
    // Unlocking is not enough: the lock remembers the parent's thread ids and waiters.
    std::construct_at(mutex);
  }
  live_mutexes().guard.unlock();
}

}  // namespace

ForkSafeMutex::ForkSafeMutex() {
  [[maybe_unused]] static const int installed =
      ::pthread_atfork(lock_before_fork, unlock_in_parent, unlock_in_child);
  const std::lock_guard lock(live_mutexes().guard);
  live_mutexes().all.push_back(this);
}

ForkSafeMutex::~ForkSafeMutex() {
  const std::lock_guard lock(live_mutexes().guard);
  std::erase(live_mutexes().all, this);
}

}  // namespace badline::detail
