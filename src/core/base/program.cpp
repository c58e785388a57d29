#include "base/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/fail.hpp"

namespace badline::detail {

std::vector<std::string> split_command(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char letter = command[i];
    if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == quote || (quote == 0 && (letter == '\'' || letter == '"'))) {
      quote = quote == 0 ? letter : 0;
    } else {
      i += letter == '\\' && quote != '\'' && i + 1 < command.size();
      words.back() += command[i];
    }
  }
  if (quote != 0) fail("the command has a {} that is not closed", quote);
  return words;
}

pid_t start_program(const std::vector<std::string>& words, const ProgramFiles& files) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].c_str());
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, files.input, STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, files.output, STDOUT_FILENO);
  if (files.errors != STDERR_FILENO)
    ::posix_spawn_file_actions_adddup2(&actions, files.errors, STDERR_FILENO);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  if (files.lifeline >= 0) {
    ::posix_spawn_file_actions_adddup2(&actions, files.lifeline, files.lifeline);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  }
  pid_t id = 0;
  const int error =
      ::posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error == 0 && files.lifeline >= 0) {
    // The signal that its end of the pipe raises, once no writer is left, becomes SIGKILL.
    ::fcntl(files.lifeline, F_SETOWN, -id);
    ::fcntl(files.lifeline, F_SETSIG, SIGKILL);
    ::fcntl(files.lifeline, F_SETFL, O_ASYNC);
  }
  errno = error;
  return error == 0 ? id : -1;
}

bool wait_for_program(pid_t id) {
  int status = -1;
  TEMP_FAILURE_RETRY(::waitpid(id, &status, 0));
  return status == 0;
}

}  // namespace badline::detail
