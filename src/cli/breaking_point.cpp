#include <memory>

#include "base/fail.hpp"
#include "cli/run_arguments.hpp"
#include "cli/terminal.hpp"

namespace badline::cli {
namespace {

struct BreakingArguments : RunArguments {
  std::string conditions;
  BreakingTarget target;
};

ExitStatus run_breaking_point(const BreakingArguments& given) {
  if (given.recognizer.empty()) detail::fail("give --recognizer");
  EvalOptions options = given.options();
  const std::vector<Condition> conditions = given.conditions.empty()
                                                ? card_conditions(!given.job.noise.empty())
                                                : load_conditions(given.conditions);
  const std::vector<Clip> clips = given.job.read_input(given.manifest, given.output);
  given.open_banks(conditions, options);
  ProgressBar bar;
  options.progress = bar.callback();
  const Report report =
      breaking_point(clips, *given.make_recognizer(options), conditions, given.target, options);
  return print_report(report, options);
}

}  // namespace

Command breaking_point_command() {
  auto given = std::make_shared<BreakingArguments>();
  std::vector<Argument> arguments =
      given->around({{"--conditions", &given->conditions,
                      "Sweeps: a preset or a YAML file (default: a model's card)", "NAME_OR_FILE"},
                     {"--at-wer", &given->target.at_wer, "The WER to find, a fraction", "RATE"},
                     {"--at-ratio", &given->target.at_ratio,
                      "Or this many times the clean WER (default 2)", "N"}});
  std::erase_if(arguments, [](const Argument& argument) { return argument.names == "--shard"; });
  return {.name = "breaking-point",
          .summary = "Find how much noise, loss or reverberation a recognizer can bear",
          .examples =
              "  badline breaking-point test.jsonl -o card --recognizer "
              "transformers:openai/whisper-base\n"
              "  badline breaking-point test.jsonl -o results --recognizer pocketsphinx \\\n"
              "      --conditions snr-sweep --noise musan/noise --at-wer 0.3",
          .arguments = std::move(arguments),
          .run = [given] { return run_breaking_point(*given); }};
}

}  // namespace badline::cli
