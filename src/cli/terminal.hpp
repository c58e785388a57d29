#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "badline/manifest.hpp"
#include "badline/progress.hpp"
#include "cli/command.hpp"

namespace badline::cli {

/// A bar on standard error, if that is a terminal. It is wiped at the job's end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { wipe(); }

  Progress callback();
  double elapsed_s() const;

 private:
  void show(std::size_t finished, std::size_t total);
  void wipe();

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double shown_at_s_ = 0;
  bool visible_ = false;
};

/// Such as "4.2 s", "13.0 min" or "1.5 h".
std::string describe_duration(double seconds);

/// Users' text with its control characters made harmless to a terminal.
std::string printable(std::string_view text);

/// Prints each failure's path and cause to standard error, after what has been printed so far.
ExitStatus report_failures(std::span<const ClipFailure> failures);

}  // namespace badline::cli
