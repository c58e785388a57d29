#include <memory>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/run_arguments.hpp"
#include "cli/terminal.hpp"
#include "eval/job.hpp"
#include "report/gates.hpp"

namespace badline::cli {
namespace {

struct EvalArguments : RunArguments {
  std::string conditions = "phone-table";
  bool assign = false;
  std::string like;
  bool render = false;
  bool overwrite = false;
  std::vector<std::string> hypotheses;
  std::vector<std::string> max_wer;
  std::string baseline;
  std::optional<double> max_rise;
  std::string junit;
};

Gates gates_of(const EvalArguments& given) {
  Gates gates{.max_rise = given.max_rise};
  for (const std::string& gate : given.max_wer) {
    const std::size_t equals = gate.rfind('=');
    const auto limit =
        equals == std::string::npos ? std::nullopt : detail::parse_number(gate.substr(equals + 1));
    if (!limit || !gates.max_wer.emplace(gate.substr(0, equals), *limit).second) {
      detail::fail("--max-wer is '{}'; give CONDITION=RATE once per condition, such as g711=0.15",
                   gate);
    }
  }
  if (!given.baseline.empty())
    gates.baseline = detail::load_earlier_report(given.baseline, given.output);
  return gates;
}

ExitStatus run_eval(const EvalArguments& given) {
  if (!given.recognizer.empty() + given.render + !given.hypotheses.empty() != 1) {
    detail::fail("give one of --recognizer, --render and --hypotheses");
  }
  EvalOptions options = given.options();
  options.assign = given.assign;
  options.gates = gates_of(given);
  options.junit = given.junit;
  const std::vector<Condition> conditions =
      given.like.empty() ? load_conditions(given.conditions)
                         : repeat(detail::load_earlier_report(given.like, given.output), options);
  const std::vector<Clip> clips = given.job.read_input(given.manifest, given.output);
  given.open_banks(conditions, options);
  ProgressBar bar;
  options.progress = bar.callback();
  if (given.render) {
    const AugmentSummary summary = render_conditions(clips, conditions, options, given.overwrite);
    fmt::print("Wrote {} files ({}): {}\n", summary.clips, describe_duration(summary.duration_s),
               summary.manifest.string());
    return report_failures(summary.failures);
  }
  const std::vector<std::filesystem::path> files(given.hypotheses.begin(), given.hypotheses.end());
  const Report report =
      files.empty()
          ? evaluate(clips, *given.make_recognizer(options), conditions, options)
          : evaluate_hypotheses(clips, files, conditions, options, given.settings.model_id);
  return print_report(report, options);
}

}  // namespace

Command eval_command() {
  auto given = std::make_shared<EvalArguments>();
  return {
      .name = "eval",
      .summary = "Run a recognizer across degraded conditions, and report its errors",
      .examples =
          "  badline eval test.jsonl -o results --recognizer transformers:openai/whisper-base\n"
          "  badline eval test.jsonl -o results --recognizer openai:http://localhost:8000/v1 \\\n"
          "      --model whisper-1 --concurrency 8 --like release --baseline release --junit "
          "gates.xml\n"
          "  badline eval test.jsonl -o results --recognizer 'command:python3 asr.py' --model-id "
          "v7 \\\n"
          "      --conditions distortion-grid --noise musan/noise --by gender --max-wer clean=0.1\n"
          "  badline eval test.jsonl -o audio --render\n"
          "  badline eval test.jsonl -o results --hypotheses predictions.jsonl",
      .arguments = given->around(
          {{"--conditions", &given->conditions,
            "A preset or a YAML file: a condition set, or a recipe to run beside clean",
            "NAME_OR_FILE"},
           {"--assign", &given->assign, "Give each clip one condition, leaving a third clean"},
           {.names = "--like",
            .target = &given->like,
            .help = "Repeat this report's conditions, seed and scoring",
            .placeholder = "REPORT",
            .sets = {"--conditions", "--assign", "--seed", "--epoch", "--resamples",
                     "--no-normalize", "--replacements", "--drop-hesitations", "--spell-numbers",
                     "--whisper-english"}},
           {"--render", &given->render, "Only write the degraded audio, to recognize elsewhere"},
           {"--overwrite", &given->overwrite,
            "With --render, replace audio made with other settings"},
           {"--hypotheses", &given->hypotheses,
            "Score these instead: of rendered audio, or of shards", "PATH"},
           {"--max-wer", &given->max_wer,
            "Fail above this fraction. CONDITION may be pooled, or * for each", "CONDITION=RATE"},
           {"--baseline", &given->baseline, "Fail if significantly worse than this report",
            "REPORT"},
           {"--max-rise", &given->max_rise,
            "Fail too at a rise in WER from it above this (default 0.05; more on a small set)",
            "RATE"},
           {.names = "--junit",
            .target = &given->junit,
            .help = "Write the gates' verdicts for CI",
            .placeholder = "FILE.xml",
            .on_given = detail::discard_junit}}),
      .run = [given] { return run_eval(*given); }};
}

}  // namespace badline::cli
