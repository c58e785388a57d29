#include "base/crash_guard.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <mutex>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/fork_safe_mutex.hpp"

namespace badline::detail {
namespace {

struct CrashState {
  const CrashNote* note;
  DivisionTrap* trap;
  bool passing_on;
};
thread_local CrashState crash_state;

// A program may put its handler over ours, have ours put over that, and later restore the one that
// it saved, as Python's faulthandler does. That one must not pass signals on to the handler that
// has left, so each handler that is displaced gets a layer with an entry point of its own.
constexpr std::size_t crash_layers = 4;
struct Displaced {
  std::array<struct sigaction, crash_layers> handlers;
  std::size_t count;
};
std::array<Displaced, NSIG> displaced;

void tell_of_crash(const CrashNote& note) {
  for (const std::string_view part : std::initializer_list<std::string_view>{
           "badline: a crash in ", note.step, " on the clip '", note.clip,
           "'. Leave that clip out, and run again.\n"}) {
    if (::write(STDERR_FILENO, part.data(), part.size()) < 0) return;
  }
}

template <std::size_t layer>
void on_crash(int signal, siginfo_t* info, void* context) {
  if (signal == SIGFPE && crash_state.trap) siglongjmp(crash_state.trap->place, 1);
  if (const CrashNote* note = std::exchange(crash_state.note, nullptr)) tell_of_crash(*note);
  const struct sigaction& before = displaced[signal].handlers[layer];
  // A handler for one use only counts on the fault coming again, and ending the process.
  if (before.sa_flags & SA_RESETHAND) std::signal(signal, SIG_DFL);
  // The handler before may itself pass the signal back, if it came after an earlier one of these.
  if (before.sa_handler == SIG_DFL || before.sa_handler == SIG_IGN ||
      std::exchange(crash_state.passing_on, true)) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  } else if (before.sa_flags & SA_SIGINFO) {
    before.sa_sigaction(signal, info, context);
  } else {
    before.sa_handler(signal);
  }
  crash_state.passing_on = false;
}

constexpr std::array<void (*)(int, siginfo_t*, void*), crash_layers> crash_entries = {
    on_crash<0>, on_crash<1>, on_crash<2>, on_crash<3>};

/// The signal's handler, unless that is one of ours.
std::optional<struct sigaction> foreign_handler(int signal) {
  struct sigaction now {};
  ::sigaction(signal, nullptr, &now);
  if (std::ranges::count(crash_entries, now.sa_sigaction) > 0) return std::nullopt;
  return now;
}

void displace(int signal, const struct sigaction& handler) {
  auto& [handlers, count] = displaced[signal];
  std::size_t layer = 0;
  while (layer < count && handlers[layer].sa_handler != handler.sa_handler) ++layer;
  layer = std::min(layer, crash_layers - 1);
  count = std::max(count, layer + 1);
  handlers[layer] = handler;
  struct sigaction own {};
  own.sa_sigaction = crash_entries[layer];
  own.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  ::sigaction(signal, &own, nullptr);
}

}  // namespace

void watch_for_crashes() {
  // It is asked each time, since PyTorch's workers put in handlers of their own after `fork`.
  if (!foreign_handler(SIGFPE)) return;
  static ForkSafeMutex mutex;
  const std::lock_guard lock(mutex);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGFPE}) {
    if (const auto handler = foreign_handler(signal)) displace(signal, *handler);
  }
}

CrashNote::CrashNote(std::string_view clip_id, std::string_view step_name)
    : clip(clip_id), step(step_name), outer_(std::exchange(crash_state.note, this)) {}

CrashNote::~CrashNote() { crash_state.note = outer_; }

DivisionTrap::DivisionTrap() { crash_state.trap = this; }
DivisionTrap::~DivisionTrap() { crash_state.trap = nullptr; }

void DivisionTrap::fail() {
  detail::fail<AudioError>("the library of {} divided by zero on this audio",
                           crash_state.note ? crash_state.note->step : "a codec");
}

}  // namespace badline::detail
