// What the commands that build test sets share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "badline/corpus_tools.hpp"
#include "cli/job_arguments.hpp"
#include "report/text_table.hpp"

namespace badline::cli {

struct ToolArguments {
  std::string input;
  std::string output;
  std::string format = "nemo";
  bool json = false;
  int threads = 0;
  ReadArguments reading;

  /// `own`, followed by the options for reading and printing.
  std::vector<Argument> after(std::vector<Argument> own);
  /// The same between INPUT and -o, for a command that writes one manifest.
  std::vector<Argument> around(std::vector<Argument> own);

  WriteOptions write_options() const;
  std::vector<Clip> list(const std::string& path, const std::string& exclude = "") const {
    return reading.list(path, exclude, threads);
  }
  /// Refuses a bad -o, and then lists the input.
  std::vector<Clip> read() const;
  /// With --json, prints the report and returns true.
  bool printed_json(const Value& report) const;
};

/// Hours as a table shows them.
std::string hours_cell(std::optional<double> hours);
std::vector<std::string> group_cells(const GroupValues& values);
void print_table(const detail::TextTable& table);

}  // namespace badline::cli
