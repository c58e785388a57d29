#include "badline/dialogue.hpp"

#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "cli/write_arguments.hpp"

namespace badline::cli {
namespace {

struct DialogueArguments {
  std::string input;
  std::string output;
  std::vector<std::string> recipes;
  DialogueOptions options;
  WriteArguments writing;
  JobArguments job;
};

void report_unused(const std::vector<std::string>& ids) {
  if (ids.empty()) return;
  const auto shown = std::min<std::ptrdiff_t>(std::ssize(ids), 5);
  fmt::print("{} clips are in no conversation: {}{}\n", ids.size(),
             printable(detail::join({ids.begin(), ids.begin() + shown})),
             std::ssize(ids) > shown ? ", ..." : "");
}

ExitStatus run_dialogue(const DialogueArguments& given) {
  std::vector<Recipe> recipes;
  recipes.reserve(given.recipes.size());
  for (const std::string& name : given.recipes) recipes.push_back(Recipe::load(name));
  ProgressBar bar;
  const AugmentOptions writing = given.writing.options(given.job, given.input, bar.callback());
  const std::vector<Clip> clips = given.job.read_input(given.input, given.output);
  const GraphOptions banks = given.job.graph_options(clips, recipes);

  DialogueOptions options = given.options;
  options.seed = given.job.seed;
  options.epoch = given.job.epoch;
  options.threads = given.job.threads;
  options.progress = bar.callback();
  for (const Recipe& recipe : recipes) options.graphs.emplace_back(recipe, banks);
  const Dialogues dialogues(clips, options);
  const ExitStatus reading = report_failures(dialogues.failures());
  const ExitStatus mixing =
      report_written(dialogues.write(given.output, writing), "conversations", writing.shard, bar);
  report_unused(dialogues.unused());
  return std::max(reading, mixing);
}

}  // namespace

Command dialogue_command() {
  auto given = std::make_shared<DialogueArguments>();
  DialogueOptions& options = given->options;
  return {
      .name = "dialogue",
      .summary = "Build conversations, with overlapping turns, from single-speaker clips",
      .examples =
          "  badline dialogue test.jsonl -o talks\n"
          "  badline dialogue train.jsonl -o meetings --speakers 4 --overlap 0.2 --count 5000\n"
          "  badline dialogue test.jsonl -o calls --recipe phone-line --recipe mobile-2g",
      .arguments = given->job.after(given->writing.after(
          {{"INPUT", &given->input, "A manifest of clips, each with its speaker", "", true},
           {"-o,--output", &given->output, "A folder", "OUT", true},
           {"--count", &options.count, "How many (default: use each clip once at most)", "N"},
           {"--duration", &options.duration_s, "About how long each lasts", "SECONDS"},
           {"--speakers", &options.speakers, "Speakers in each", "N"},
           {"--overlap", &options.overlap, "The share of speech time with two talkers, to 0.5",
            "SHARE"},
           {"--min-pause", &options.min_pause_s, "Between turns that do not overlap", "SECONDS"},
           {"--max-pause", &options.max_pause_s, "The other end of that range", "SECONDS"},
           {"--recipe", &given->recipes, "Degrades every speaker; repeat it for one each",
            "NAME_OR_FILE"},
           {"--sample-rate", &options.sample_rate, "Default: the recipes', or 16000", "HZ"}})),
      .run = [given] { return run_dialogue(*given); }};
}

}  // namespace badline::cli
