#include "badline/augment.hpp"

#include <memory>

#include "audio/audio_file.hpp"
#include "base/fail.hpp"
#include "cli/write_arguments.hpp"

namespace badline::cli {
namespace {

struct AugmentArguments {
  std::string input;
  std::string output;
  std::string recipe;
  std::uint64_t copies = 1;
  bool clean = false;
  WriteArguments writing;
  JobArguments job;
};

ExitStatus run_augment(const AugmentArguments& given) {
  const Recipe recipe = Recipe::load(given.recipe);
  ProgressBar bar;
  AugmentOptions options = given.writing.options(given.job, given.input, bar.callback());
  options.copies = given.copies;
  options.clean = given.clean;
  const std::vector<Clip> clips = given.job.read_input(given.input, given.output);
  const Graph graph(recipe, given.job.graph_options(clips, {&recipe, 1}));

  if (detail::is_audio_file(given.output)) {
    if (clips.size() > 1) {
      detail::fail("{} has {} clips, so -o must name a folder", given.input, clips.size());
    }
    fmt::print("{}\n", augment_to_file(graph, clips[0], given.output, options).trace.to_json());
    return done;
  }
  return report_written(augment(graph, clips, given.output, options), "clips", options.shard, bar);
}

}  // namespace

Command augment_command() {
  auto given = std::make_shared<AugmentArguments>();
  return {
      .name = "augment",
      .summary = "Degrade clips by a recipe, and write them with a manifest",
      .examples =
          "  badline augment clip.flac -o phone.wav --recipe phone-line\n"
          "  badline augment train.jsonl -o train-calls --recipe call-train --noise musan/noise\n"
          "  badline augment clips/ -o out --recipe mine.yaml --seed 7 --shard 0/8",
      .arguments = given->job.after(given->writing.after(
          {{"INPUT", &given->input, "An audio file, a folder or a manifest", "", true},
           {"-o,--output", &given->output, "A folder, or for one clip a .wav or .flac", "OUT",
            true},
           {"--recipe", &given->recipe, "A preset or a YAML file", "NAME_OR_FILE", true},
           {"--copies", &given->copies, "Write each clip N times; speeds are taken in turn", "N"},
           {"--clean", &given->clean, "Also write each clean clip, moved in time alike"}})),
      .run = [given] { return run_augment(*given); }};
}

}  // namespace badline::cli
