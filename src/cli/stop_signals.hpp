#pragma once

#include <csignal>
#include <utility>
#include <vector>

#include "base/files.hpp"

namespace badline::cli {

/// Holds back Ctrl-C, `kill`, a hang-up and a closed pipe, so that a command can tidy up first.
/// They take effect when this ends. Signals that the parent had ignored stay ignored.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  bool caught() const;
  /// Waits for a signal, or for `poll`'s event on a descriptor. Says whether that one is ready.
  bool wait_for(int descriptor, short event) const;

 private:
  detail::FileDescriptor wake_;
  std::vector<std::pair<int, struct sigaction>> earlier_;
};

}  // namespace badline::cli
