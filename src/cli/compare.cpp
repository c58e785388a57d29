#include <fmt/core.h>

#include <memory>
#include <set>

#include "augment/protect_inputs.hpp"
#include "badline/report.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "cli/job_arguments.hpp"

namespace badline::cli {
namespace {

struct CompareArguments {
  std::vector<std::string> paths;
  std::string output;
  std::string format;
  bool json = false;
  std::vector<std::string> names;
  TableLayout layout;
};

std::string format_by_name(const std::filesystem::path& output) {
  if (output.empty()) return "text";
  for (const auto& [extension, format] : {std::pair(".txt", "text"),
                                          {".md", "markdown"},
                                          {".tex", "latex"},
                                          {".csv", "csv"},
                                          {".html", "html"}}) {
    if (output.extension() == extension) return format;
  }
  detail::fail("the name {} does not end in .txt, .md, .tex, .csv or .html; give --format",
               output.string());
}

ExitStatus run_compare(const CompareArguments& given) {
  TableLayout layout = given.layout;
  for (const auto& [list, option] : {std::pair(&layout.rows, "--rows"),
                                     {&layout.columns, "--columns"},
                                     {&layout.metrics, "--metric"},
                                     {&layout.conditions, "--conditions"},
                                     {&layout.set_names, "--set-names"}}) {
    *list = comma_separated(*list, option);
  }
  std::vector<Report> reports;
  std::set<std::pair<std::string, std::string>> models_and_sets;
  std::vector<std::string> places;
  for (const std::filesystem::path path : given.paths) {
    const bool in_its_folder = path.is_absolute() && path.filename() == "report.json";
    places.push_back(in_its_folder ? path.parent_path() : path);
    const Report& report = reports.emplace_back(Report::load(path));
    models_and_sets.emplace(report.recognizer.name, report.data.text_fingerprint);
    detail::refuse_to_overwrite(given.output,
                                {{Clip{.path = is_directory(path) ? path / "report.json" : path}}});
  }
  std::vector<std::string> names = comma_separated(given.names, "--names");
  if (names.empty() && models_and_sets.size() < reports.size()) names = places;
  const Comparison comparison = compare(reports, names, layout);
  const std::string text =
      given.json ? comparison.to_value().to_json(2) + '\n'
                 : comparison.table(table_format_named(
                       given.format.empty() ? format_by_name(given.output) : given.format));
  given.output.empty() ? fmt::print("{}", text) : detail::write_file(given.output, text);
  return done;
}

}  // namespace

Command compare_command() {
  auto given = std::make_shared<CompareArguments>();
  TableLayout& layout = given->layout;
  return {
      .name = "compare",
      .summary = "Set reports side by side, and say which differences a paired test supports",
      .examples =
          "  badline compare old/report.json new/report.json\n"
          "  badline compare whisper wav2vec2 conformer --metric wer,cer -o table.tex\n"
          "  badline compare whisper wav2vec2 --by domain --conditions pooled --rows model\n"
          "  badline compare dev/* test/* --rows model --columns set,metric --metric wer,cp_wer",
      .arguments = {{"REPORT", &given->paths, "report.json files, or their folders", "", true},
                    {"-o,--output", &given->output, "A file for the table, in place of printing it",
                     "FILE"},
                    {.names = "--format",
                     .target = &given->format,
                     .help = "By default text, or what the file's name says; html has curves too",
                     .choices = {"text", "markdown", "latex", "csv", "html"}},
                    {"--json", &given->json, "Give every figure as JSON"},
                    {"--metric", &layout.metrics,
                     "Such as wer (the default), cer, cp_wer or f1:any", "NAME,..."},
                    {"--conditions", &layout.conditions, "Only these, of which pooled may be one",
                     "NAME,..."},
                    {"--by", &layout.by, "Show the groups of a field that eval was given", "FIELD"},
                    {"--rows", &layout.rows, "What goes down: set, group, condition, model, metric",
                     "NAME,..."},
                    {"--columns", &layout.columns, "What goes across", "NAME,..."},
                    {"--names", &given->names, "What to call each report's model", "NAME,..."},
                    {"--set-names", &layout.set_names, "What to call each test set", "NAME,..."}},
      .run = [given] { return run_compare(*given); }};
}

}  // namespace badline::cli
