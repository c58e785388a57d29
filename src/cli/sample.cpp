#include <memory>

#include "base/fail.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {
namespace {

void print_sample(const SampleReport& report, const SampleOptions& options) {
  detail::TextTable table{.header = options.by, .labels = options.by.size()};
  table.header.insert(table.header.end(), {"clips", "hours", "asked", "available", ""});
  std::size_t short_strata = 0;
  for (const auto& [values, share, available_clips, capped] : report.strata) {
    short_strata += share.is_short;
    const char* const shortage = capped ? "short: capped" : "short";
    auto& row = table.rows.emplace_back(group_cells(values));
    row.insert(row.end(), {std::to_string(share.clips), hours_cell(share.hours),
                           share.asked_clips ? fmt::format("{:.1f}", *share.asked_clips)
                                             : hours_cell(share.asked_hours),
                           std::to_string(available_clips), share.is_short ? shortage : ""});
  }
  print_table(table);
  if (report.total.is_short) {
    fmt::print("The sample is short: the corpus has no more to give.\n");
  } else if (short_strata > 0) {
    fmt::print("{} of {} strata ran short, and the others made up for it.\n", short_strata,
               table.rows.size());
  }
}

ExitStatus run_sample(const ToolArguments& given, SampleOptions options) {
  options.by = comma_separated(options.by);
  options.threads = given.threads;
  const auto [clips, report] = sample_clips(given.read(), options);
  write_manifest(clips, given.output, given.write_options());
  if (given.printed_json(report.to_value())) return done;
  print_sample(report, options);
  fmt::print("Wrote {} clips: {}\n", clips.size(), given.output);
  return done;
}

}  // namespace

Command sample_command() {
  auto given = std::make_shared<ToolArguments>();
  auto options = std::make_shared<SampleOptions>();
  return {
      .name = "sample",
      .summary = "Draw a stratified sample of a corpus",
      .examples =
          "  badline sample all.jsonl -o test.jsonl --by domain,gender,speech_type --clips 3000\n"
          "  badline sample all.jsonl -o train.jsonl --hours 150 --source channel \\\n"
          "      --max-hours-per-source 8",
      .arguments = given->around(
          {{"--by", &options->by, "Each combination of these fields is a stratum", "FIELD,..."},
           {"--clips", &options->size.clips, "The sample's size in clips", "N"},
           {"--hours", &options->size.hours, "Or in hours", "H"},
           {"--proportional", &options->proportional, "Follow the corpus's shares, not equal ones"},
           {"--source", &options->source, "The field that the caps apply to", "FIELD"},
           {"--max-clips-per-source", &options->max_per_source.clips, "A cap in clips", "N"},
           {"--max-hours-per-source", &options->max_per_source.hours, "A cap in hours", "H"},
           {"--seed", &options->seed, "Gives another sample (default 0)", "N"}}),
      .run = [given, options] { return run_sample(*given, *options); }};
}

}  // namespace badline::cli
