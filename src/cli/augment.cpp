#include "badline/augment.hpp"

#include <memory>

#include "base/fail.hpp"
#include "cli/job_arguments.hpp"
#include "cli/terminal.hpp"
#include "corpus/audio_file.hpp"

namespace badline::cli {
namespace {

struct AugmentArguments {
  std::string input;
  std::string output;
  std::string recipe;
  std::string format = "wav";
  bool overwrite = false;
  JobArguments job;
};

AudioFormat audio_format_named(const std::string& name) {
  if (name == "flac") return AudioFormat::flac;
  return name == "float" ? AudioFormat::wav_float : AudioFormat::wav;
}

ExitStatus run_augment(const AugmentArguments& given) {
  const Recipe recipe = Recipe::load(given.recipe);
  ProgressBar bar;
  const AugmentOptions options{.epoch = given.job.epoch,
                               .threads = given.job.threads,
                               .shard = Shard::parse(given.job.shard),
                               .format = audio_format_named(given.format),
                               .overwrite = given.overwrite,
                               .input = given.input,
                               .progress = bar.callback()};
  const std::vector<Clip> clips = given.job.read_input(given.input, given.output);
  const Graph graph(recipe, given.job.graph_options(clips, recipe.needs_bank("speech")));

  if (detail::is_audio_file(given.output)) {
    if (clips.size() > 1) {
      detail::fail("{} has {} clips, so -o must name a folder", given.input, clips.size());
    }
    fmt::print("{}\n", augment_to_file(graph, clips[0], given.output, options).trace.to_json());
    return done;
  }
  const AugmentSummary summary = augment(graph, clips, given.output, options);
  const ExitStatus status = report_failures(summary.failures);
  fmt::print("Wrote {} clips ({}) in {}: {}\n", summary.clips,
             describe_duration(summary.duration_s), describe_duration(bar.elapsed_s()),
             summary.manifest.string());
  if (options.shard.count > 1) {
    fmt::print("It holds {} of {} shards.\n", summary.shards_merged, options.shard.count);
  }
  if (status != done) fmt::print(stderr, "{} failed, and are left out.\n", summary.failures.size());
  return status;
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
      .arguments = given->job.after(
          {{"INPUT", &given->input, "An audio file, a folder or a manifest", "", true},
           {"-o,--output", &given->output, "A folder, or for one clip a .wav or .flac", "OUT",
            true},
           {"--recipe", &given->recipe, "A preset or a YAML file", "NAME_OR_FILE", true},
           {.names = "--format",
            .target = &given->format,
            .help = "16-bit WAV or FLAC, or float WAV",
            .choices = {"wav", "flac", "float"}},
           {"--overwrite", &given->overwrite, "Replace the output of a run with other settings"}}),
      .run = [given] { return run_augment(*given); }};
}

}  // namespace badline::cli
