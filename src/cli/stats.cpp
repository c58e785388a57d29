#include <memory>

#include "base/fail.hpp"
#include "cli/terminal.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {
namespace {

struct StatsArguments {
  std::vector<std::string> by;
  bool no_audio = false;
  ToolArguments tool;
};

void print_stats(const StatsReport& report, std::vector<std::string> by) {
  if (by.empty()) by = {""};
  detail::TextTable table{.header = by, .labels = by.size()};
  table.header.insert(table.header.end(),
                      {"clips", "hours", "speakers", "words", "overlap hours", "speaker changes"});
  const auto add_row = [&](std::vector<std::string> row, const StatsReport::Group& group) {
    using std::to_string;
    row.resize(by.size());
    row.insert(row.end(), {to_string(group.clips), hours_cell(group.hours),
                           to_string(group.speakers), to_string(group.words),
                           hours_cell(group.overlap_hours), to_string(group.speaker_changes)});
    table.rows.push_back(std::move(row));
  };
  for (const StatsReport::Group& group : report.groups) add_row(group_cells(group.values), group);
  add_row({"total"}, report.total);
  print_table(table);
  if (const auto count = report.total.clips_without_duration) {
    fmt::print("The hours leave out {} clips whose duration is not known.\n", count);
  }
  if (report.opened_audio) {
    fmt::print("Missing or unreadable audio: {} clips.\n", report.unreadable.size());
  }
}

ExitStatus run_stats(const StatsArguments& given) {
  ProgressBar bar;
  const StatsOptions options{.by = comma_separated(given.by),
                             .open_audio = !given.no_audio,
                             .threads = given.tool.threads,
                             .progress = bar.callback()};
  const StatsReport report = corpus_stats(given.tool.list(given.tool.input), options);
  const ExitStatus status = report_failures(report.unreadable);
  if (!given.tool.printed_json(report.to_value())) print_stats(report, options.by);
  return status;
}

}  // namespace

Command stats_command() {
  auto given = std::make_shared<StatsArguments>();
  return {.name = "stats",
          .summary = "Count a corpus's hours, speakers and words, and list unreadable audio",
          .examples =
              "  badline stats train.jsonl --by domain,gender\n"
              "  badline stats data/train --no-audio --json",
          .arguments = given->tool.after(
              {{"INPUT", &given->tool.input, "An audio file, a folder or a manifest", "", true},
               {"--by", &given->by, "Break the figures down by these fields", "FIELD,..."},
               {"--no-audio", &given->no_audio, "Go by the manifest alone"}}),
          .run = [given] { return run_stats(*given); }};
}

}  // namespace badline::cli
