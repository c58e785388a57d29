#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace badline::detail {

/// Splits at spaces, keeping what is in quotes or after a backslash together. Nothing is expanded.
std::vector<std::string> split_command(std::string_view command);

/// The open files that a program starts with.
struct ProgramFiles {
  int input = 0;
  int output = 1;
  int errors = 2;
  /// A pipe's read end, if given. The program then has a process group of its own, which is killed
  /// when the other end closes, even by our death.
  int lifeline = -1;
};

/// Starts a program from the PATH, with no shell. Returns its id, or -1 with the cause in `errno`.
pid_t start_program(const std::vector<std::string>& words, const ProgramFiles& files);

/// Waits for a program's end, and says whether it exited with status 0.
bool wait_for_program(pid_t id);

}  // namespace badline::detail
