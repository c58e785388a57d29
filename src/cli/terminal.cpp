#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace badline::cli {

Progress ProgressBar::callback() {
  if (!::isatty(STDERR_FILENO)) return {};
  return [this](std::size_t finished, std::size_t total) {
    show(finished, total);
    return true;
  };
}

double ProgressBar::elapsed_s() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ProgressBar::show(std::size_t finished, std::size_t total) {
  if (finished >= total) return wipe();
  const double now_s = elapsed_s();
  if (finished == 0 || (visible_ && now_s - shown_at_s_ < 0.1)) return;
  constexpr std::size_t width = 30;
  const double left_s = now_s * static_cast<double>(total - finished) / finished;
  fmt::print(stderr, "\r[{:<{}}] {}/{}, {} left\x1b[K", std::string(width * finished / total, '#'),
             width, finished, total, describe_duration(left_s));
  shown_at_s_ = now_s;
  visible_ = true;
}

void ProgressBar::wipe() {
  if (visible_) std::fputs("\r\x1b[K", stderr);
  visible_ = false;
}

std::string describe_duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.1f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.1f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    safe += byte < ' ' || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return safe;
}

ExitStatus report_failures(std::span<const ClipFailure> failures) {
  std::fflush(stdout);
  for (const ClipFailure& failure : failures) {
    const bool names_path = failure.cause.starts_with(failure.path);
    fmt::print(stderr, "badline: {}\n",
               printable(fmt::format("clip '{}': {}{}", failure.id,
                                     names_path ? "" : failure.path + ": ", failure.cause)));
  }
  return failures.empty() ? done : some_failed;
}

}  // namespace badline::cli
