#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "badline/value.hpp"
#include "support/fixtures.hpp"

namespace badline::test {

struct CommandResult {
  int status;  ///< The exit status, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

/// A program, started with no shell.
class Process {
 public:
  explicit Process(std::vector<std::string> arguments);
  void kill() const;
  CommandResult wait();

 private:
  TempFolder logs_;
  pid_t pid_ = 0;
};

/// The path of the `badline` that was built, followed by `arguments`.
std::vector<std::string> badline_command(std::vector<std::string> arguments);
CommandResult run_badline(std::vector<std::string> arguments);

std::vector<Value> read_json_rows(const std::filesystem::path& path);

/// The bytes of every file that is not hidden, by relative path.
std::map<std::string, std::string> visible_files(const std::filesystem::path& folder);

}  // namespace badline::test
