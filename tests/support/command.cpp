#include "support/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace badline::test {

Process::Process(std::vector<std::string> arguments) {
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, (logs_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (logs_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&pid_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) detail::fail("cannot start {}", arguments[0]);
}

void Process::kill() const { ::kill(pid_, SIGKILL); }

CommandResult Process::wait() {
  int status = 0;
  ::waitpid(pid_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          detail::read_file(logs_ / "out"), detail::read_file(logs_ / "err")};
}

std::vector<std::string> badline_command(std::vector<std::string> arguments) {
  const auto beside_the_tests = std::filesystem::canonical("/proc/self/exe").parent_path();
  arguments.insert(arguments.begin(), beside_the_tests / "badline");
  return arguments;
}

CommandResult run_badline(std::vector<std::string> arguments) {
  return Process(badline_command(std::move(arguments))).wait();
}

std::vector<Value> read_json_rows(const std::filesystem::path& path) {
  const std::string text = detail::read_text(path);
  std::vector<Value> rows;
  for (const detail::Line& line : detail::nonblank_lines(text)) {
    rows.push_back(Value::from_json(line.text));
  }
  return rows;
}

std::map<std::string, std::string> visible_files(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder);
    const bool hidden = name.starts_with('.') || name.find("/.") != std::string::npos;
    if (entry.is_regular_file() && !hidden) files[name] = detail::read_file(entry.path());
  }
  return files;
}

}  // namespace badline::test
