#pragma once

#include <csetjmp>
#include <string_view>

// Codec libraries are old C, and rare input can crash one. A division by zero harms nothing but
// that codec's state, so it fails the one clip. After any other crash the memory cannot be trusted:
// the clip is named on stderr, and the signal takes its course.
namespace badline::detail {

/// Puts badline's handlers for those signals before the process's own, unless they are there. A
/// signal from anywhere else goes straight on to the handler that it would have had.
void watch_for_crashes();

/// While it lives, a crash on this thread is put down to this clip and step.
class CrashNote {
 public:
  CrashNote(std::string_view clip, std::string_view step);
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
  ~CrashNote();

  const std::string_view clip;
  const std::string_view step;

 private:
  const CrashNote* outer_;
};

/// Where a division by zero on this thread goes, while this lives.
struct DivisionTrap {
  DivisionTrap();
  DivisionTrap(const DivisionTrap&) = delete;
  DivisionTrap& operator=(const DivisionTrap&) = delete;
  ~DivisionTrap();
  [[noreturn]] static void fail();

  sigjmp_buf place;
};

/// Calls into a codec, and throws AudioError if that divides by zero. Nothing in between may have
/// a destructor.
template <class Call>
auto trapping_division(const Call& call) {
  DivisionTrap trap;
  if (sigsetjmp(trap.place, 0) != 0) DivisionTrap::fail();
  return call();
}

}  // namespace badline::detail
