#include "cli/run_arguments.hpp"

#include "base/fail.hpp"
#include "cli/terminal.hpp"
#include "report/gates.hpp"

namespace badline::cli {

std::vector<Argument> RunArguments::around(const std::vector<Argument>& own) {
  std::vector<Argument> all = {
      {"MANIFEST", &manifest, "Clips, each with its text", "", true},
      {"-o,--output", &output, "A folder for the hypotheses and reports", "DIR", true},
      {"--recognizer", &recognizer, "One of: " + detail::join(recognizer_names()), "NAME"}};
  all.insert(all.end(), own.begin(), own.end());
  all.insert(
      all.end(),
      {{"--model", &settings.model, "The server's name for the model. Its key is BADLINE_API_KEY",
        "NAME"},
       {"--model-id", &settings.model_id,
        "Names a command's or server's model, so that a run can resume", "TEXT"},
       {"--concurrency", &settings.concurrency,
        "Requests in flight (default 4), or copies of a command (1)", "N"},
       {"--timeout-s", &settings.timeout_s,
        "How long a command or a request may take over one clip", "S"},
       {"--retries", &settings.retries, "How often to make a request again (default 6)", "N"},
       {"--max-upload-mb", &settings.max_upload_mb, "The most that a request may hold (default 25)",
        "MB"},
       {"--sample-rate", &settings.sample_rate, "The rate to send to a server or a command", "HZ"},
       {"--max-duration-s", &settings.max_duration_s,
        "Cut longer clips at pauses (default 30; 0: never)", "S"},
       {"--device", &settings.device, "For transformers (default: a GPU if there is one)", "NAME"},
       {"--batch-size", &settings.batch_size, "For transformers (default 8, or 16 on a GPU)", "N"},
       {"--worst-clips", &worst_clips, "Clips to show, with audio, in clips.html", "N"}});
  return job.after(scoring.after(std::move(all)));
}

EvalOptions RunArguments::options() const {
  return {.output = output,
          .seed = job.seed,
          .epoch = job.epoch,
          .shard = Shard::parse(job.shard),
          .normalizer = scoring.normalizer(),
          .by = scoring.fields(),
          .resamples = scoring.resamples,
          .worst_clips = worst_clips,
          .threads = job.threads,
          .input = manifest};
}

void RunArguments::open_banks(std::span<const Condition> conditions, EvalOptions& options) const {
  std::vector<Recipe> recipes;
  recipes.reserve(conditions.size());
  for (const Condition& condition : conditions) recipes.push_back(condition.recipe);
  const GraphOptions banks = job.graph_options({}, recipes);
  options.noise = banks.noise;
  options.speech = banks.speech;
  options.rirs = banks.rirs;
}

std::unique_ptr<Recognizer> RunArguments::make_recognizer(const EvalOptions& options) const {
  RecognizerOptions all = settings;
  all.language = scoring.rules.language;
  if (all.language.empty() && options.like)
    all.language = options.like->normalizer.at("language").string();
  std::unique_ptr<Recognizer> made = badline::make_recognizer(recognizer, all);
  if (made->info().fingerprint.empty()) {
    fmt::print(stderr,
               "badline: without --model-id, this run can neither resume nor be resumed.\n");
  }
  return made;
}

ExitStatus print_report(const Report& report, const EvalOptions& options) {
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
  const std::vector<std::string> tripped = detail::tripped_gates(report.gates);
  for (const std::string& reason : tripped)
    fmt::print(stderr, "badline: gate tripped: {}\n", printable(reason));
  return tripped.empty() ? status : some_failed;
}

}  // namespace badline::cli
