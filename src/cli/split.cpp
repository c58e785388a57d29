#include <memory>

#include "base/fail.hpp"
#include "cli/terminal.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {
namespace {

struct SplitArguments {
  std::vector<std::string> inputs;
  std::string by = "speaker";
  std::string dev_hours;
  std::string test_hours;
  std::string train_hours;
  std::string dialogues = "strict";
  std::uint64_t seed = 0;
  bool check = false;
  bool no_audio = false;
  ToolArguments tool;
};

void print_split(const Value& report) {
  detail::TextTable table{
      .header = {"part", "clips", "hours", "asked", report.at("by").string() + " values"}};
  for (const auto& [name, part] : report.at("parts").map()) {
    if (part.at("clips") == 0) continue;
    const Value* asked = part.find("asked_hours");
    table.rows.push_back({name, number_cell(part.at("clips")), number_cell(part.at("hours")),
                          number_cell(asked ? *asked : Value()), number_cell(part.at("values"))});
  }
  print_table(table);
  const Value* kept = report.find("hours_kept");
  if (!kept) return;
  for (const auto& [rule, hours] : kept->map()) {
    fmt::print("--dialogues {} {}{}\n", rule,
               hours.is_null() ? "gives no split" : "keeps " + number_cell(hours) + " hours",
               report.at("dialogues") == rule ? " (used)" : "");
  }
}

ExitStatus run_split(const SplitArguments& given) {
  if (given.inputs.size() > 1 || given.tool.output.empty()) {
    detail::fail("give one INPUT and -o FOLDER, or --check with the splits to audit");
  }
  const SplitOptions options{.by = given.by,
                             .dev_hours = given_number("--dev-hours", given.dev_hours),
                             .test_hours = given_number("--test-hours", given.test_hours),
                             .train_hours = given_number("--train-hours", given.train_hours),
                             .dialogues = dialogue_rule_named(given.dialogues),
                             .seed = given.seed,
                             .threads = given.tool.threads};
  const Split split = split_clips(given.tool.list(given.inputs[0], given.tool.output), options);
  WriteOptions writing = given.tool.write_options();
  writing.input = given.inputs[0];
  write_split(split, given.tool.output, writing);
  if (given.tool.printed_json(split.report)) return done;
  print_split(split.report);
  fmt::print("Wrote {}\n", given.tool.output);
  return done;
}

void print_audit(const Value& report) {
  const std::string& by = report.at("by").string();
  const Value::List& values = report.at("shared_values").list();
  const Value::List& audio = report.at("shared_audio").list();
  for (const Value& shared : values) {
    std::vector<std::string> places;
    for (const auto& [split, count] : shared.at("clips").map()) {
      places.push_back(fmt::format("{} ({} clips)", split, count.integer()));
    }
    fmt::print("{}\n", printable(fmt::format("{} '{}' is in {}", by, shared.at("value").string(),
                                             detail::join(places, " and "))));
  }
  for (const Value& shared : audio) {
    std::vector<std::string> clips;
    for (const Value& clip : shared.at("clips").list()) {
      clips.push_back(fmt::format("'{}' in {}", clip.at("id").string(), clip.at("split").string()));
    }
    fmt::print("{} audio: {}\n", shared.at("kind").string(),
               printable(detail::join(clips, " and ")));
  }
  fmt::print("Values of '{}' on two sides: {}. Pairs of clips that share audio: {}.\n", by,
             values.size(), audio.size());
  if (const auto unknown = report.at("clips_without_value").integer()) {
    fmt::print("{} clips have no '{}', and were not checked for it.\n", unknown, by);
  }
  if (report.at("opened_audio") == false) fmt::print("Copies of files were not looked for.\n");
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
  const Value report =
      check_splits(std::move(splits), {.by = given.by,
                                       .dialogues = dialogue_rule_named(given.dialogues),
                                       .open_audio = !given.no_audio,
                                       .threads = given.tool.threads,
                                       .progress = bar.callback()});
  if (!given.tool.printed_json(report)) print_audit(report);
  report_unreadable(report);
  return report.at("clean").flag() ? done : some_failed;
}

}  // namespace

Command split_command() {
  auto given = std::make_shared<SplitArguments>();
  return {.name = "split",
          .summary = "Split a corpus into train, dev and test with no speaker on two sides",
          .examples =
              "  badline split all.jsonl -o splits --by speaker --dev-hours 5 --test-hours 10\n"
              "  badline split dialogues.jsonl -o splits --dialogues primary\n"
              "  badline split --check train.jsonl dev.jsonl test.jsonl",
          .arguments = given->tool.after(
              {{"INPUT", &given->inputs, "A corpus, or with --check the splits", "", true},
               {"-o,--output", &given->tool.output, "A folder for the manifests", "FOLDER"},
               {"--by", &given->by, "The field whose values stay on one side", "FIELD"},
               {"--dev-hours", &given->dev_hours, "(default: a tenth of the corpus)", "H"},
               {"--test-hours", &given->test_hours, "(default: a tenth of the corpus)", "H"},
               {"--train-hours", &given->train_hours, "(default: the rest)", "H"},
               {.names = "--dialogues",
                .target = &given->dialogues,
                .help = "Keep every participant to one side, or only the primary speaker",
                .choices = {"strict", "primary"}},
               {"--seed", &given->seed, "Gives another split (default 0)", "N"},
               {"--check", &given->check, "Audit splits for shared values and identical audio"},
               {"--no-audio", &given->no_audio, "With --check, go by the manifests alone"},
               manifest_format_argument(given->tool.format)}),
          .run = [given] { return given->check ? run_split_check(*given) : run_split(*given); }};
}

}  // namespace badline::cli
