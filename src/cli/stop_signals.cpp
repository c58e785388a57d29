#include "cli/stop_signals.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>

#include "base/fail.hpp"

namespace badline::cli {
namespace {

std::atomic<int> first_signal;
std::atomic<int> wake_descriptor;

// A flag alone would be missed if it were set just before a wait began.
void note_signal(int number) {
  const int error = errno;
  int none = 0;
  first_signal.compare_exchange_strong(none, number);
  ::eventfd_write(wake_descriptor, 1);
  errno = error;
}

}  // namespace

StopSignals::StopSignals() : wake_(::eventfd(0, EFD_CLOEXEC)) {
  if (!wake_) detail::fail<IoError>("cannot watch for signals: {}", detail::system_reason());
  wake_descriptor = wake_.get();
  first_signal = 0;
  struct sigaction noting {};
  noting.sa_handler = note_signal;
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction earlier {};
    ::sigaction(number, nullptr, &earlier);
    if (earlier.sa_handler == SIG_IGN) continue;
    earlier_.emplace_back(number, earlier);
    ::sigaction(number, &noting, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (const auto& [number, earlier] : earlier_) ::sigaction(number, &earlier, nullptr);
  if (caught()) std::raise(first_signal);
}

bool StopSignals::caught() const { return first_signal != 0; }

bool StopSignals::wait_for(int descriptor, short event) const {
  pollfd watched[] = {{descriptor, event, 0}, {wake_.get(), POLLIN, 0}};
  while (::poll(watched, 2, -1) < 0) {
    if (errno != EINTR) detail::fail<IoError>("cannot wait: {}", detail::system_reason());
  }
  return watched[0].revents != 0;
}

}  // namespace badline::cli
