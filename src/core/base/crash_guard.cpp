#include "base/crash_guard.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>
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

std::array<struct sigaction, NSIG> handlers_before;

void tell_of_crash(const CrashNote& note) {
  for (const std::string_view part : std::initializer_list<std::string_view>{
           "badline: a crash in ", note.step, " on the clip '", note.clip,
           "'. Leave that clip out, and run again.\n"}) {
    if (::write(STDERR_FILENO, part.data(), part.size()) < 0) return;
  }
}

void on_crash(int signal, siginfo_t* info, void* context) {
  if (signal == SIGFPE && crash_state.trap) siglongjmp(crash_state.trap->place, 1);
  if (const CrashNote* note = std::exchange(crash_state.note, nullptr)) tell_of_crash(*note);
  const struct sigaction& before = handlers_before[signal];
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

bool is_watched(int signal) {
  struct sigaction now {};
  ::sigaction(signal, nullptr, &now);
  return now.sa_sigaction == on_crash;
}

}  // namespace

void watch_for_crashes() {
  // It is asked each time, since PyTorch's workers put in handlers of their own after `fork`.
  if (is_watched(SIGFPE)) return;
  static ForkSafeMutex mutex;
  const std::lock_guard lock(mutex);
  struct sigaction own {};
  own.sa_sigaction = on_crash;
  own.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGFPE}) {
    if (!is_watched(signal)) ::sigaction(signal, &own, &handlers_before[signal]);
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
