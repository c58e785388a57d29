#include <memory>

#include "base/fail.hpp"
#include "cli/terminal.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {
namespace {

struct SplitArguments {
  std::vector<std::string> inputs;
  SplitOptions options;
  std::string dialogues = "strict";
  bool check = false;
  bool no_audio = false;
  ToolArguments tool;
};

void print_split(const SplitReport& report) {
  detail::TextTable table{.header = {"part", "clips", "hours", "asked", report.by + " values"}};
  for (const SplitReport::Part& part : report.parts) {
    if (part.clips == 0) continue;
    table.rows.push_back({part.name, std::to_string(part.clips), hours_cell(part.hours),
                          hours_cell(part.asked_hours), std::to_string(part.values)});
  }
  print_table(table);
  if (!report.dialogues) return;
  for (const auto& [rule, hours] :
       {std::pair{"strict", report.strict_hours}, {"primary", report.primary_hours}}) {
    fmt::print("--dialogues {} {}{}\n", rule,
               hours ? "keeps " + hours_cell(hours) + " hours" : "gives no split",
               report.dialogues == dialogue_rule_named(rule) ? " (used)" : "");
  }
}

ExitStatus run_split(const SplitArguments& given) {
  if (given.inputs.size() > 1 || given.tool.output.empty()) {
    detail::fail("give one INPUT and -o FOLDER, or --check with the splits to audit");
  }
  SplitOptions options = given.options;
  options.dialogues = dialogue_rule_named(given.dialogues);
  options.threads = given.tool.threads;
  const Split split = split_clips(given.tool.list(given.inputs[0], given.tool.output), options);
  WriteOptions writing = given.tool.write_options();
  writing.input = given.inputs[0];
  write_split(split, given.tool.output, writing);
  if (given.tool.printed_json(split.report.to_value())) return done;
  print_split(split.report);
  fmt::print("Wrote {}\n", given.tool.output);
  return done;
}

void print_audit(const CheckReport& report) {
  for (const auto& [value, clips] : report.shared_values) {
    std::vector<std::string> places;
    places.reserve(clips.size());
    for (const auto& [split, count] : clips)
      places.push_back(fmt::format("{} ({} clips)", split, count));
    fmt::print("{}\n", printable(fmt::format("{} '{}' is in {}", report.by, value,
                                             detail::join(places, " and "))));
  }
  for (const auto& [identical, clips] : report.shared_audio) {
    fmt::print("{} audio: {}\n", identical ? "identical" : "overlapping",
               printable(fmt::format("'{}' in {} and '{}' in {}", clips[0].id, clips[0].split,
                                     clips[1].id, clips[1].split)));
  }
  fmt::print("Values of '{}' on two sides: {}. Pairs of clips that share audio: {}.\n", report.by,
             report.shared_values.size(), report.shared_audio.size());
  if (const auto unknown = report.clips_without_value) {
    fmt::print("{} clips have no '{}', and were not checked for it.\n", unknown, report.by);
  }
  if (!report.opened_audio) fmt::print("Copies of files were not looked for.\n");
}

ExitStatus run_split_check(const SplitArguments& given) {
  if (!given.tool.output.empty()) detail::fail("--check writes nothing, so it takes no -o");
  std::vector<NamedClips> splits;
  for (const std::string& input : given.inputs) {
    for (const std::filesystem::path& part : split_parts(input)) {
      splits.push_back({part, given.tool.list(part)});
    }
  }
  ProgressBar bar;
  const CheckReport report =
      check_splits(std::move(splits), {.by = given.options.by,
                                       .dialogues = dialogue_rule_named(given.dialogues),
                                       .open_audio = !given.no_audio,
                                       .threads = given.tool.threads,
                                       .progress = bar.callback()});
  if (!given.tool.printed_json(report.to_value())) print_audit(report);
  report_failures(report.unreadable);
  return report.clean() ? done : some_failed;
}

}  // namespace

Command split_command() {
  auto given = std::make_shared<SplitArguments>();
  return {
      .name = "split",
      .summary = "Split a corpus into train, dev and test with no speaker on two sides",
      .examples =
          "  badline split all.jsonl -o splits --by speaker --dev-hours 5 --test-hours 10\n"
          "  badline split dialogues.jsonl -o splits --dialogues primary\n"
          "  badline split --check train.jsonl dev.jsonl test.jsonl",
      .arguments = given->tool.after(
          {{"INPUT", &given->inputs, "A corpus, or with --check the splits", "", true},
           {"-o,--output", &given->tool.output, "A folder for the manifests", "FOLDER"},
           {"--by", &given->options.by, "The field whose values stay on one side", "FIELD"},
           {"--dev-hours", &given->options.dev_hours, "(default: a tenth of the corpus)", "H"},
           {"--test-hours", &given->options.test_hours, "(default: a tenth of the corpus)", "H"},
           {"--train-hours", &given->options.train_hours, "(default: the rest)", "H"},
           {.names = "--dialogues",
            .target = &given->dialogues,
            .help = "Keep every participant to one side, or only the primary speaker",
            .choices = {"strict", "primary"}},
           {"--share-recordings", &given->options.share_recordings,
            "Let the speakers of one recording go to different sides"},
           {"--seed", &given->options.seed, "Gives another split (default 0)", "N"},
           {"--check", &given->check, "Audit splits for shared values and identical audio"},
           {"--no-audio", &given->no_audio, "With --check, go by the manifests alone"},
           manifest_format_argument(given->tool.format)}),
      .run = [given] { return given->check ? run_split_check(*given) : run_split(*given); }};
}

}  // namespace badline::cli
