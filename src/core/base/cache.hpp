#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>

#include "base/fork_safe_mutex.hpp"

namespace badline::detail {

/// Keeps the most recently used items within a budget of bytes, for any number of threads.
/// An Item has `bytes()`, and must depend on its key alone.
template <class Key, class Item>
class Cache {
 public:
  explicit Cache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  /// `make` runs outside the lock, so two threads may both make an item, and one is kept.
  template <class Make>
  std::shared_ptr<const Item> get(const Key& key, const Make& make) {
    if (auto item = find(key)) return item;
    std::shared_ptr<const Item> item = std::make_shared<Item>(make());
    std::list<Entry> evicted;  // Freed outside the lock.
    const std::lock_guard lock(mutex_);
    if (index_.contains(key)) return item;
    index_[key] = recent_.insert(recent_.begin(), {key, item});
    bytes_ += cost(*item);
    while (bytes_ > budget_bytes_) {
      bytes_ -= cost(*recent_.back().item);
      index_.erase(recent_.back().key);
      evicted.splice(evicted.end(), recent_, std::prev(recent_.end()));
    }
    return item;
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const Item> item;
  };

  static std::size_t cost(const Item& item) {
    constexpr std::size_t bookkeeping_bytes = 256;
    return item.bytes() + bookkeeping_bytes;
  }

  std::shared_ptr<const Item> find(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found->second);
    return found->second->item;
  }

  ForkSafeMutex mutex_;
  std::list<Entry> recent_;
  std::map<Key, typename std::list<Entry>::iterator> index_;
  std::size_t bytes_ = 0;
  std::size_t budget_bytes_;
};

}  // namespace badline::detail
