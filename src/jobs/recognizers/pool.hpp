#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

namespace badline::detail {

/// Things that each serve one thread at a time.
template <class Thing>
class Pool {
 public:
  /// Gives the thing back as it ends.
  struct Return {
    Pool* pool;
    void operator()(Thing* thing) const {
      const std::lock_guard lock(pool->mutex_);
      pool->idle_.emplace_back(thing);
      pool->returned_.notify_one();
    }
  };

  /// Makes `count` of them from the arguments.
  explicit Pool(std::size_t count, const auto&... arguments) {
    while (idle_.size() < count) idle_.push_back(std::make_unique<Thing>(arguments...));
  }

  /// Waits for one to be idle.
  std::unique_ptr<Thing, Return> borrow() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return !idle_.empty(); });
    std::unique_ptr<Thing, Return> thing(idle_.back().release(), {this});
    idle_.pop_back();
    return thing;
  }

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Thing>> idle_;
};

}  // namespace badline::detail
