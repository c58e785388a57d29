#include <memory>

#include "base/fail.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {
namespace {

struct SampleArguments {
  SampleOptions options;
  std::string clips;
  std::string hours;
  std::string max_clips;
  std::string max_hours;
  ToolArguments tool;
};

void print_sample(const Value& report, const SampleOptions& options) {
  const char* const asked = options.size.clips ? "asked_clips" : "asked_hours";
  detail::TextTable table{.header = options.by, .labels = options.by.size()};
  table.header.insert(table.header.end(), {"clips", "hours", "asked", "available", ""});
  std::size_t short_strata = 0;
  for (const Value& stratum : report.at("strata").list()) {
    const bool is_short = stratum.at("short").flag();
    short_strata += is_short;
    auto& row = table.rows.emplace_back(label_cells(stratum.at("values")));
    row.insert(row.end(), {number_cell(stratum.at("clips")), number_cell(stratum.at("hours")),
                           fmt::format(fmt::runtime(options.size.clips ? "{:.1f}" : "{:.3f}"),
                                       stratum.at(asked).number()),
                           number_cell(stratum.at("available_clips")),
                           !is_short                     ? ""
                           : stratum.at("capped").flag() ? "short: capped"
                                                         : "short"});
  }
  print_table(table);
  if (report.at("short").flag()) {
    fmt::print("The sample is short: the corpus has no more to give.\n");
  } else if (short_strata > 0) {
    fmt::print("{} of {} strata ran short, and the others made up for it.\n", short_strata,
               table.rows.size());
  }
}

ExitStatus run_sample(const SampleArguments& given) {
  SampleOptions options = given.options;
  options.by = comma_separated(options.by);
  options.size = {given_count("--clips", given.clips), given_number("--hours", given.hours)};
  options.max_per_source = {given_count("--max-clips-per-source", given.max_clips),
                            given_number("--max-hours-per-source", given.max_hours)};
  options.threads = given.tool.threads;
  const Selection sample = sample_clips(given.tool.read(), options);
  write_manifest(sample.clips, given.tool.output, given.tool.write_options());
  if (given.tool.printed_json(sample.report)) return done;
  print_sample(sample.report, options);
  fmt::print("Wrote {} clips: {}\n", sample.clips.size(), given.tool.output);
  return done;
}

}  // namespace

Command sample_command() {
  auto given = std::make_shared<SampleArguments>();
  SampleOptions& options = given->options;
  return {
      .name = "sample",
      .summary = "Draw a stratified sample of a corpus",
      .examples =
          "  badline sample all.jsonl -o test.jsonl --by domain,gender,speech_type --clips 3000\n"
          "  badline sample all.jsonl -o train.jsonl --hours 150 --source channel \\\n"
          "      --max-hours-per-source 8",
      .arguments = given->tool.around(
          {{"--by", &options.by, "Each combination of these fields is a stratum", "FIELD,..."},
           {"--clips", &given->clips, "The sample's size in clips", "N"},
           {"--hours", &given->hours, "Or in hours", "H"},
           {"--proportional", &options.proportional, "Follow the corpus's shares, not equal ones"},
           {"--source", &options.source, "The field that the caps apply to", "FIELD"},
           {"--max-clips-per-source", &given->max_clips, "A cap in clips", "N"},
           {"--max-hours-per-source", &given->max_hours, "A cap in hours", "H"},
           {"--seed", &options.seed, "Gives another sample (default 0)", "N"}}),
      .run = [given] { return run_sample(*given); }};
}

}  // namespace badline::cli
