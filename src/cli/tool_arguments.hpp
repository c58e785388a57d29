// What the commands that build test sets share.
#pragma once

#include <cstddef>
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

/// Nothing for an option that was not given.
std::optional<double> given_number(const char* option, const std::string& text);
std::optional<std::size_t> given_count(const char* option, const std::string& text);

/// A report's number as a table shows it: a count whole, and hours to three places.
std::string number_cell(const Value& number);
/// The values of a group or stratum.
std::vector<std::string> label_cells(const Value& values);
void print_table(const detail::TextTable& table);

/// Prints the causes in a report's `unreadable`.
ExitStatus report_unreadable(const Value& report);

}  // namespace badline::cli
