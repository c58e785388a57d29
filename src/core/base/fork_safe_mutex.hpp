#pragma once

#include <mutex>
#include <shared_mutex>

namespace badline::detail {

/// A reader-writer lock that is never held by a vanished thread in the child of a `fork`, because
/// forking first takes every such lock. Never take one while holding another.
class ForkSafeMutex : public std::shared_mutex {
 public:
  ForkSafeMutex();
  ~ForkSafeMutex();
};

}  // namespace badline::detail
