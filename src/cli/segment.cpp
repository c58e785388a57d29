#include <memory>

#include "base/fail.hpp"
#include "cli/terminal.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {
namespace {

ExitStatus run_segment(const ToolArguments& given, SegmentOptions options) {
  ProgressBar bar;
  options.threads = given.threads;
  options.progress = bar.callback();
  const auto [clips, report] = segment_clips(given.read(), options);
  write_manifest(clips, given.output, given.write_options());
  if (!given.printed_json(report.to_value())) {
    fmt::print("Wrote {} segments ({}): {}\n", clips.size(), describe_duration(report.hours * 3600),
               given.output);
    if (const auto count = report.too_long) {
      fmt::print("{} are longer than {} s, as speech goes on in them without a pause.\n", count,
                 options.max_duration_s);
    }
    if (const auto count = report.cut_without_text) {
      fmt::print("{} clips had a text without times, so their pieces have no text.\n", count);
    }
  }
  return report_failures(report.unreadable);
}

}  // namespace

Command segment_command() {
  auto given = std::make_shared<ToolArguments>();
  auto options = std::make_shared<SegmentOptions>();
  return {.name = "segment",
          .summary = "Merge timed turns, or cut long audio, into segments that end at pauses",
          .examples =
              "  badline segment supervisions.jsonl.gz -o segments.jsonl\n"
              "  badline segment recordings/ -o pieces.jsonl --max-duration-s 20",
          .arguments = given->around(
              {{"--max-duration-s", &options->max_duration_s, "The length to come close to", "S"},
               {"--max-pause-s", &options->max_pause_s, "A longer gap ends a segment", "S"}}),
          .run = [given, options] { return run_segment(*given, *options); }};
}

}  // namespace badline::cli
