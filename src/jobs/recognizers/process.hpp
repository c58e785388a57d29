#pragma once

#include <chrono>
#include <optional>

#include "base/files.hpp"
#include "base/program.hpp"

namespace badline::detail {

/// A program that is spoken to a line at a time. It runs in a process group of its own, so that its
/// children end with it, and shares our standard error.
class LineProcess {
 public:
  using Clock = std::chrono::steady_clock;

  /// Throws UsageError if it cannot be started.
  explicit LineProcess(const std::vector<std::string>& arguments);
  LineProcess(const LineProcess&) = delete;
  LineProcess& operator=(const LineProcess&) = delete;
  /// Closes its input, gives it a moment to end, and then kills it.
  ~LineProcess();

  /// These throw RecognizerError if the program has ended or does not keep to lines.
  void write_line(const std::string& line);
  /// Nothing if the deadline comes first.
  std::optional<std::string> read_line(Clock::time_point deadline);

  void kill();

 private:
  /// How it ended, or nothing if it is still running after `patience`.
  std::optional<std::string> wait_for_end(std::chrono::milliseconds patience) const;

  pid_t id_ = 0;
  FileDescriptor input_;
  FileDescriptor input_far_end_;  ///< Held open, so that writing never raises SIGPIPE.
  FileDescriptor output_;
  FileDescriptor lifeline_;  ///< However this closes, even by our death, the group is killed.
  std::string pending_;
};

}  // namespace badline::detail
