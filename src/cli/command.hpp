#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// Commands declare their arguments as data. Only run.cpp includes CLI11, which is slow to compile.
namespace badline::cli {

enum ExitStatus { done = 0, some_failed = 1, bad_usage = 2 };

struct Argument {
  /// As CLI11 spells them: "-o,--output", or "INPUT" for a positional.
  std::string names;
  /// A bool makes a flag; a vector, an argument that can be repeated.
  std::variant<bool*, int*, std::uint64_t*, double*, std::optional<int>*,
               std::optional<std::uint64_t>*, std::optional<double>*, std::string*,
               std::vector<std::string>*>
      target;
  std::string help;
  /// What help shows for the value, such as "BANK".
  std::string placeholder;
  bool required = false;
  /// If not empty, the only words allowed.
  std::vector<std::string> choices;
  /// The options that this one sets, and which are refused beside it.
  std::vector<std::string> sets;
  /// Is shown the value before the command runs, even if the command line is then refused.
  std::function<void(const std::string&)> on_given;
};

struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Argument> arguments;
  /// Owns what the arguments point to, and runs once they are filled in.
  std::function<ExitStatus()> run;
};

/// The whole program. `arguments` leaves out its name.
int run(std::vector<std::string> arguments);

}  // namespace badline::cli
