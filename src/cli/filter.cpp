#include <memory>

#include "base/fail.hpp"
#include "cli/scoring_arguments.hpp"
#include "cli/terminal.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {
namespace {

struct FilterArguments {
  FilterOptions options;
  std::string by;
  std::string dropped;
  std::string recognizer;
  RecognizerOptions recognizer_options;
  ScoringArguments scoring;
  ToolArguments tool;
};

void print_filter(const FilterReport& report, const FilterArguments& given,
                  const std::string& dropped) {
  for (const FilterReport::Group& group : report.dropped_groups) {
    fmt::print("Dropped {} '{}': its median CER is {:.3f}.\n", report.by, printable(group.value),
               group.median_cer);
  }
  const auto size = [](FilterReport::Size part) {
    return fmt::format("{} clips ({})", part.clips, describe_duration(part.hours * 3600));
  };
  fmt::print("Kept {}: {}\nDropped {}: {}\n", size(report.kept), given.tool.output,
             size(report.dropped), dropped);
  for (const auto& [reason, count] : report.reasons) {
    if (count != 0) fmt::print("  {}: {}\n", reason, count);
  }
}

ExitStatus run_filter(const FilterArguments& given) {
  const FilterPaths paths{given.tool.output, given.dropped};
  paths.check(given.tool.write_options());
  ProgressBar bar;
  FilterOptions options = given.options;
  if (!given.by.empty()) options.by = given.by;
  options.normalizer = given.scoring.normalizer();
  options.threads = given.tool.threads;
  options.progress = bar.callback();
  RecognizerOptions settings = given.recognizer_options;
  settings.language = given.scoring.rules.language;
  std::vector<Clip> clips =
      given.tool.reading.list_to_load(given.tool.input, "", given.tool.threads);
  const Filtered filtered =
      filter_clips(std::move(clips), *make_recognizer(given.recognizer, settings), options);
  write_filtered(filtered, paths, given.tool.write_options());
  if (!given.tool.printed_json(filtered.report.to_value())) {
    print_filter(filtered.report, given, paths.dropped_or_default());
  }
  return filtered.report.failed == 0 ? done : some_failed;
}

}  // namespace

Command filter_command() {
  auto given = std::make_shared<FilterArguments>();
  return {
      .name = "filter",
      .summary = "Keep the clips whose text agrees with a recognizer",
      .examples =
          "  badline filter captions.jsonl -o kept.jsonl --recognizer sherpa-onnx:model --by "
          "channel",
      .arguments = given->tool.around(given->scoring.normalizing_after(
          {{"--recognizer", &given->recognizer, "One of: " + detail::join(recognizer_names()),
            "NAME", true},
           {"--max-cer", &given->options.max_cer, "Drop a clip above this", "RATE"},
           {"--max-median-cer", &given->options.max_median_cer, "Drop a group above this", "RATE"},
           {"--by", &given->by, "The field that makes the groups (default: speaker)", "FIELD"},
           {"--dropped", &given->dropped, "For the rest, with why (default: OUT.dropped.jsonl)",
            "FILE"},
           {"--timeout-s", &given->recognizer_options.timeout_s,
            "How long a command may take over one clip", "S"}})),
      .run = [given] { return run_filter(*given); }};
}

}  // namespace badline::cli
