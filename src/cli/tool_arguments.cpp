#include "cli/tool_arguments.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/terminal.hpp"

namespace badline::cli {

std::vector<Argument> ToolArguments::after(std::vector<Argument> own) {
  own.insert(own.end(), {{"--json", &json, "Print the report as JSON"},
                         {"--threads", &threads, "Threads to work on (default: all cores)", "N"}});
  return reading.after(std::move(own));
}

std::vector<Argument> ToolArguments::around(std::vector<Argument> own) {
  own.insert(own.begin(),
             {{"INPUT", &input, "An audio file, a folder or a manifest", "", true},
              {"-o,--output", &output, "A .jsonl manifest, or for Kaldi a folder", "OUT", true}});
  own.push_back(manifest_format_argument(format));
  return after(std::move(own));
}

WriteOptions ToolArguments::write_options() const {
  return {.format = manifest_format_named(format), .input = input, .threads = threads};
}

std::vector<Clip> ToolArguments::read() const {
  check_manifest_path(output, write_options());
  return list(input);
}

bool ToolArguments::printed_json(const Value& report) const {
  if (json) fmt::print("{}\n", report.to_json(2));
  return json;
}

std::optional<double> given_number(const char* option, const std::string& text) {
  if (text.empty()) return std::nullopt;
  const std::optional<double> number = detail::parse_number(text);
  if (!number || number < 0)
    detail::fail("{} is '{}', and must be a number, 0 or more", option, text);
  return number;
}

std::optional<std::size_t> given_count(const char* option, const std::string& text) {
  const std::optional<double> number = given_number(option, text);
  if (number && (*number != std::floor(*number) || *number > 1e15)) {
    detail::fail("{} is '{}', and must be a whole number", option, text);
  }
  return number;
}

std::string number_cell(const Value& number) {
  if (number.is_null()) return "-";
  return number.is_integer() ? number.to_text() : fmt::format("{:.3f}", number.number());
}

std::vector<std::string> label_cells(const Value& values) {
  std::vector<std::string> cells;
  for (const auto& [field, value] : values.map()) {
    cells.push_back(value.is_null() ? "(none)" : value.string());
  }
  return cells;
}

void print_table(const detail::TextTable& table) {
  fmt::print("{}", detail::format_tables({&table, 1}, TableFormat::text));
}

ExitStatus report_unreadable(const Value& report) {
  std::vector<ClipFailure> failures;
  for (const Value& clip : report.at("unreadable").list()) {
    failures.push_back(
        {clip.at("id").string(), clip.at("path").string(), clip.at("cause").string()});
  }
  std::fflush(stdout);
  return report_failures(failures);
}

}  // namespace badline::cli
