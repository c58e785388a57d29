#include "cli/tool_arguments.hpp"

#include "base/fail.hpp"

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

std::string hours_cell(std::optional<double> hours) {
  return hours ? fmt::format("{:.3f}", *hours) : "-";
}

std::vector<std::string> group_cells(const GroupValues& values) {
  std::vector<std::string> cells;
  for (const auto& [field, value] : values) cells.push_back(value.value_or("(none)"));
  return cells;
}

void print_table(const detail::TextTable& table) {
  fmt::print("{}", detail::format_tables({&table, 1}, TableFormat::text));
}

}  // namespace badline::cli
