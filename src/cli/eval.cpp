#include <cmath>
#include <memory>

#include "augment/protect_inputs.hpp"
#include "badline/evaluate.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/job_arguments.hpp"
#include "cli/scoring_arguments.hpp"
#include "cli/terminal.hpp"

namespace badline::cli {
namespace {

struct EvalArguments {
  std::string manifest;
  std::string output;
  std::string recognizer;
  std::string conditions = "phone-table";
  bool assign = false;
  RecognizerOptions recognizer_options;
  std::string max_duration_s;
  bool render = false;
  bool overwrite = false;
  std::vector<std::string> hypotheses;
  std::vector<std::string> max_wer;
  std::string baseline;
  std::string max_rise;
  std::uint64_t worst_clips = EvalOptions().worst_clips;
  ScoringArguments scoring;
  JobArguments job;
};

Gates gates_of(const EvalArguments& given, const std::vector<Condition>& conditions,
               const Shard& shard) {
  Gates gates;
  for (const std::string& gate : given.max_wer) {
    const std::size_t equals = gate.rfind('=');
    const auto limit =
        equals == std::string::npos ? std::nullopt : detail::parse_number(gate.substr(equals + 1));
    if (!limit || !gates.max_wer.emplace(gate.substr(0, equals), *limit).second) {
      detail::fail("--max-wer is '{}'; give CONDITION=RATE once per condition, such as g711=0.15",
                   gate);
    }
  }
  if (!given.max_rise.empty()) {
    if (given.baseline.empty()) detail::fail("--max-rise needs a --baseline to rise from");
    gates.max_rise = detail::parse_number(given.max_rise).value_or(NAN);
  }
  if (!given.baseline.empty()) {
    gates.baseline = Report::load(given.baseline);
    const std::filesystem::path baseline = given.baseline;
    detail::refuse_to_overwrite(
        std::filesystem::path(given.output) / "report.json",
        {{Clip{.path = is_directory(baseline) ? baseline / "report.json" : baseline}}});
  }
  if ((gates.baseline || !gates.max_wer.empty()) && (shard.count > 1 || given.render)) {
    detail::fail("gates need the whole report; give them to the run that has --hypotheses");
  }
  std::vector<std::string> names;
  names.reserve(conditions.size());
  for (const Condition& condition : conditions) names.push_back(condition.name);
  gates.validate(names);
  return gates;
}

Report recognize_and_report(const EvalArguments& given, std::span<const Clip> clips,
                            std::span<const Condition> conditions, const EvalOptions& options) {
  if (!given.hypotheses.empty()) {
    const std::vector<std::filesystem::path> files(given.hypotheses.begin(),
                                                   given.hypotheses.end());
    return evaluate_hypotheses(clips, files, conditions, options,
                               given.recognizer_options.model_id);
  }
  RecognizerOptions settings = given.recognizer_options;
  settings.language = given.scoring.rules.language;
  if (!given.max_duration_s.empty())
    settings.max_duration_s = detail::parse_number(given.max_duration_s).value_or(NAN);
  const std::unique_ptr<Recognizer> recognizer = make_recognizer(given.recognizer, settings);
  if (recognizer->info().fingerprint.empty()) {
    fmt::print(stderr,
               "badline: without --model-id, this run can neither resume nor be resumed.\n");
  }
  return evaluate(clips, *recognizer, conditions, options);
}

ExitStatus print_report(const Report& report, const Gates& gates, const EvalOptions& options) {
  std::vector<ClipFailure> failures;
  failures.reserve(report.failed());
  for (const TrialFailure& failure : report.failures) {
    failures.push_back({failure.id + "' under '" + failure.condition, failure.path,
                        (failure.in == "audio" ? "" : "the recognizer failed: ") + failure.cause});
  }
  const ExitStatus status = report_failures(failures);
  fmt::print("{}\n", report.table());
  if (options.shard.count > 1) {
    fmt::print(
        "This is one shard. When all have finished, merge them: leave out --shard, and give\n"
        "--hypotheses {} in place of --recognizer.\n",
        options.output.string());
  } else {
    fmt::print("Wrote {}, and the same as .json, .md, .tex and .csv.\n",
               (options.output / "report.html").string());
  }
  std::fflush(stdout);
  const std::vector<std::string> tripped = check_gates(report, gates);
  for (const std::string& reason : tripped)
    fmt::print(stderr, "badline: gate tripped: {}\n", printable(reason));
  return tripped.empty() ? status : some_failed;
}

ExitStatus run_eval(const EvalArguments& given) {
  if (!given.recognizer.empty() + given.render + !given.hypotheses.empty() != 1) {
    detail::fail("give one of --recognizer, --render and --hypotheses");
  }
  const std::vector<Condition> conditions = load_conditions(given.conditions);
  const Shard shard = Shard::parse(given.job.shard);
  const Gates gates = gates_of(given, conditions, shard);
  const std::vector<Clip> clips = given.job.read_input(given.manifest, given.output);
  std::vector<Recipe> recipes;
  recipes.reserve(conditions.size());
  for (const Condition& condition : conditions) recipes.push_back(condition.recipe);
  const GraphOptions banks = given.job.graph_options({}, recipes);
  ProgressBar bar;
  const EvalOptions options{.output = given.output,
                            .seed = banks.seed,
                            .epoch = given.job.epoch,
                            .noise = banks.noise,
                            .speech = banks.speech,
                            .rirs = banks.rirs,
                            .assign = given.assign,
                            .shard = shard,
                            .normalizer = given.scoring.normalizer(),
                            .by = given.scoring.fields(),
                            .resamples = given.scoring.resamples,
                            .worst_clips = given.worst_clips,
                            .threads = given.job.threads,
                            .input = given.manifest,
                            .progress = bar.callback()};
  if (!given.render)
    return print_report(recognize_and_report(given, clips, conditions, options), gates, options);
  const AugmentSummary summary = render_conditions(clips, conditions, options, given.overwrite);
  fmt::print("Wrote {} files ({}): {}\n", summary.clips, describe_duration(summary.duration_s),
             summary.manifest.string());
  return report_failures(summary.failures);
}

}  // namespace

Command eval_command() {
  auto given = std::make_shared<EvalArguments>();
  RecognizerOptions& recognizer = given->recognizer_options;
  return {
      .name = "eval",
      .summary = "Run a recognizer across degraded conditions, and report its errors",
      .examples =
          "  badline eval test.jsonl -o results --recognizer pocketsphinx --conditions "
          "phone-table\n"
          "  badline eval test.jsonl -o results --recognizer 'command:python3 asr.py' --model-id "
          "v7 \\\n"
          "      --conditions distortion-grid --noise musan/noise --by gender --max-wer clean=0.1\n"
          "  badline eval test.jsonl -o audio --render\n"
          "  badline eval test.jsonl -o results --hypotheses predictions.jsonl",
      .arguments = given->job.after(given->scoring.after(
          {{"MANIFEST", &given->manifest, "Clips, each with its text", "", true},
           {"-o,--output", &given->output, "A folder for the hypotheses and reports", "DIR", true},
           {"--recognizer", &given->recognizer, "One of: " + detail::join(recognizer_names()),
            "NAME"},
           {"--conditions", &given->conditions, "A preset or a YAML file", "NAME_OR_FILE"},
           {"--assign", &given->assign, "Give each clip one condition, leaving a third clean"},
           {"--model-id", &recognizer.model_id, "Names a command's model, so that a run can resume",
            "TEXT"},
           {"--timeout-s", &recognizer.timeout_s, "How long a command may take over one clip", "S"},
           {"--max-duration-s", &given->max_duration_s,
            "Cut longer clips at pauses (default 30; 0: never)", "S"},
           {"--render", &given->render, "Only write the degraded audio, to recognize elsewhere"},
           {"--overwrite", &given->overwrite,
            "With --render, replace audio made with other settings"},
           {"--hypotheses", &given->hypotheses,
            "Score these instead: of rendered audio, or of shards", "PATH"},
           {"--max-wer", &given->max_wer, "Fail above this WER, a fraction", "CONDITION=RATE"},
           {"--baseline", &given->baseline, "Fail if significantly worse than this report",
            "REPORT"},
           {"--max-rise", &given->max_rise,
            "Fail too at a rise in WER from it above this (default 0.05; more on a small set)",
            "RATE"},
           {"--worst-clips", &given->worst_clips, "Clips to show, with audio, in clips.html",
            "N"}})),
      .run = [given] { return run_eval(*given); }};
}

}  // namespace badline::cli
