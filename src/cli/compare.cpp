#include <fmt/core.h>

#include <memory>
#include <set>

#include "badline/report.hpp"
#include "cli/command.hpp"

namespace badline::cli {
namespace {

struct CompareArguments {
  std::vector<std::string> paths;
  std::string format = "text";
  bool json = false;
};

ExitStatus run_compare(const CompareArguments& given) {
  std::vector<Report> reports;
  std::set<std::string> recognizers;
  std::vector<std::string> places;
  for (const std::filesystem::path path : given.paths) {
    const bool in_its_folder = path.is_absolute() && path.filename() == "report.json";
    places.push_back(in_its_folder ? path.parent_path() : path);
    recognizers.insert(reports.emplace_back(Report::load(path)).recognizer.name);
  }
  const Comparison comparison =
      recognizers.size() == reports.size() ? compare(reports) : compare(reports, places);
  fmt::print("{}", given.json ? comparison.to_value().to_json(2) + '\n'
                              : comparison.table(table_format_named(given.format)));
  return done;
}

}  // namespace

Command compare_command() {
  auto given = std::make_shared<CompareArguments>();
  return {.name = "compare",
          .summary = "Set reports side by side, with each one's paired change from the first",
          .examples =
              "  badline compare old/report.json new/report.json\n"
              "  badline compare whisper wav2vec2 conformer --format latex",
          .arguments = {{"REPORT", &given->paths, "Two or more report.json files, or their folders",
                         "", true},
                        {.names = "--format",
                         .target = &given->format,
                         .help = "How to print the table",
                         .choices = {"text", "markdown", "latex", "csv"}},
                        {"--json", &given->json, "Print every figure as JSON"}},
          .run = [given] { return run_compare(*given); }};
}

}  // namespace badline::cli
