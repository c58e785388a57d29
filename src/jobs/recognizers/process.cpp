#include "recognizers/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

#include "badline/recognizer.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {
using namespace std::chrono_literals;

void open_pipe(FileDescriptor& read_end, FileDescriptor& write_end) {
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0) fail<IoError>("cannot open a pipe: {}", system_reason());
  read_end = FileDescriptor(ends[0]);
  write_end = FileDescriptor(ends[1]);
}

}  // namespace

LineProcess::LineProcess(const std::vector<std::string>& arguments) {
  FileDescriptor output_far_end;
  open_pipe(input_far_end_, input_);
  open_pipe(output_, output_far_end);
  FileDescriptor lifeline_far_end;
  open_pipe(lifeline_far_end, lifeline_);
  ::fcntl(input_.get(), F_SETFL, O_NONBLOCK);
  // Ctrl-C does not reach a group of its own, and a hung program would keep its GPU.
  id_ = start_program(arguments, {.input = input_far_end_.get(),
                                  .output = output_far_end.get(),
                                  .lifeline = lifeline_far_end.get()});
  if (id_ < 0) fail("cannot start the recognizer '{}': {}", arguments[0], system_reason());
}

LineProcess::~LineProcess() {
  input_ = FileDescriptor();
  if (id_ > 0) wait_for_end(5s);
  kill();
}

void LineProcess::kill() {
  if (id_ <= 0) return;
  // It is not reaped until now, so its number cannot have passed to another process.
  ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);
  wait_for_program(id_);
  id_ = 0;
}

std::optional<std::string> LineProcess::wait_for_end(std::chrono::milliseconds patience) const {
  for (const auto deadline = Clock::now() + patience;; std::this_thread::sleep_for(2ms)) {
    siginfo_t end{};
    if (::waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT) != 0) return "ended";
    if (end.si_pid != 0) {
      return fmt::format("{} {}",
                         end.si_code == CLD_EXITED ? "exited with status" : "died of signal",
                         end.si_status);
    }
    if (Clock::now() >= deadline) return std::nullopt;
  }
}

void LineProcess::write_line(const std::string& line) {
  const std::string bytes = line + '\n';
  if (TEMP_FAILURE_RETRY(::write(input_.get(), bytes.data(), bytes.size())) != std::ssize(bytes)) {
    throw RecognizerError("the program does not read its input");
  }
}

std::optional<std::string> LineProcess::read_line(Clock::time_point deadline) {
  constexpr std::size_t max_line_bytes = 16 << 20;
  constexpr int poll_ms = 100;
  for (std::size_t searched = 0; Clock::now() < deadline;) {
    if (const std::size_t end = pending_.find('\n', searched); end != std::string::npos) {
      std::string line = pending_.substr(0, end);
      pending_.erase(0, end + 1);
      return line;
    }
    searched = pending_.size();
    if (searched > max_line_bytes) throw RecognizerError("the program wrote a line over 16 MiB");
    // Its children can hold the pipe open after it has ended, so that is asked too.
    const bool ended = wait_for_end(0ms).has_value();
    pollfd output{.fd = output_.get(), .events = POLLIN};
    const bool readable = ::poll(&output, 1, poll_ms) > 0;
    if (!readable && !ended) continue;
    char block[1 << 16];
    const ssize_t count = readable ? TEMP_FAILURE_RETRY(::read(output.fd, block, sizeof block)) : 0;
    if (count <= 0) {
      fail<RecognizerError>("the program {} before it answered",
                            wait_for_end(1s).value_or("closed its output"));
    }
    pending_.append(block, count);
  }
  return std::nullopt;
}

}  // namespace badline::detail
