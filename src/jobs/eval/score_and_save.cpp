#include "eval/score_and_save.hpp"

#include <algorithm>
#include <map>

#include "audio/fingerprint.hpp"
#include "badline/version.hpp"
#include "base/text.hpp"
#include "metrics/scorer.hpp"
#include "normalize/unicode.hpp"
#include "report/page.hpp"

namespace badline::detail {
namespace {

ScoreGrid grid_of(const EvalJob& job, std::span<const Outcome> outcomes,
                  const std::vector<Scores>& scores) {
  ScoreGrid grid{.clean = job.clean, .paired = !job.options.assign};
  for (const Clip& clip : job.clips) {
    grid.ids.push_back(clip.id);
    grid.speakers.push_back(clip.speaker);
  }
  for (const Condition& condition : job.conditions) {
    grid.conditions.push_back(condition.name);
    grid.scores.emplace_back(job.clips.size());
  }
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i].has_audio())
      grid.scores[job.trials[i].condition][job.trials[i].clip] = &scores[i];
  }
  return grid;
}

/// Adds how a condition was made, and how the recognizer fared, to its scores.
void describe_condition(Value& entry, const EvalJob& job, std::size_t condition,
                        std::span<const Outcome> outcomes) {
  std::map<std::string_view, const Outcome*> own;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (job.trials[i].condition == condition) own[job.clips[job.trials[i].clip].id] = &outcomes[i];
  }
  std::size_t failed = 0;
  std::size_t empty = 0;
  double duration_s = 0;
  double timed_s = 0;
  double recognition_s = 0;
  Fingerprint audio;
  for (const auto& [id, outcome] : own) {
    audio.add(id).add(outcome->audio_hash);
    failed += outcome->error.has_value();
    if (outcome->error) continue;
    empty += trim(outcome->text).empty();
    duration_s += outcome->duration_s;
    timed_s += outcome->recognition_s ? outcome->duration_s : 0;
    recognition_s += outcome->recognition_s.value_or(0);
  }
  entry["clips"] = own.size();
  entry["failed"] = failed;
  entry["empty"] = empty;
  entry["duration_s"] = duration_s;
  entry["real_time_factor"] = number_or_null(rate_of(recognition_s, timed_s));
  entry["recipe"] = job.conditions[condition].recipe.definition();
  entry["sweep"] = job.conditions[condition].sweep;
  entry["audio_fingerprint"] = audio.hex();
}

Value::List list_failures(const EvalJob& job, std::span<const Outcome> outcomes) {
  Value::List failures;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (!outcomes[i].error) continue;
    const Trial& trial = job.trials[i];
    failures.emplace_back(Value::Map{{"id", job.clips[trial.clip].id},
                                     {"condition", job.conditions[trial.condition].name},
                                     {"path", job.clips[trial.clip].path},
                                     {"in", outcomes[i].has_audio() ? "recognizer" : "audio"},
                                     {"cause", *outcomes[i].error}});
  }
  return failures;
}

/// What `compare` pairs reports by.
Value::List list_clips(const EvalJob& job, const ScoreGrid& grid) {
  Value::List clips;
  for (std::size_t clip = 0; clip < job.clips.size(); ++clip) {
    std::size_t words = 0;
    Value::List errors;
    for (const auto& condition : grid.scores) {
      errors.push_back(condition[clip] ? Value(condition[clip]->word_errors()) : Value());
      if (condition[clip]) words = condition[clip]->words;
    }
    const std::string reference = job.options.normalizer(job.references[clip]);
    clips.emplace_back(Value::Map{{"id", grid.ids[clip]},
                                  {"speaker", grid.speakers[clip]},
                                  {"reference_hash", Fingerprint().add(reference).hex()},
                                  {"words", words},
                                  {"word_errors", std::move(errors)}});
  }
  return clips;
}

Value describe_banks(const EvalJob& job) {
  Value banks = Value::Map{};
  for (const Graph& graph : job.graphs) {
    const GraphOptions& given = graph.options();
    for (const auto& [name, bank] :
         {std::pair("noise", &given.noise), {"speech", &given.speech}, {"rirs", &given.rirs}}) {
      if (!graph.recipe().needs_bank(name) || banks.find(name)) continue;
      banks[name] =
          Value::Map{{"source", (bank->source().empty() ? "" : bank->source().filename().string())},
                     {"clips", bank->size()},
                     {"fingerprint", fingerprint_of_clips(bank->clips(), job.options.threads)}};
    }
  }
  return banks;
}

Value describe_data(const EvalJob& job) {
  std::map<std::string_view, std::string_view> references;
  for (std::size_t i = 0; i < job.clips.size(); ++i)
    references[job.clips[i].id] = job.references[i];
  Fingerprint text;
  for (const auto& [id, reference] : references) text.add(id).add(reference);
  const Shard& shard = job.options.shard;
  return Value::Map{{"manifest", job.options.input.filename().string()},
                    {"shard", std::to_string(shard.index) + "/" + std::to_string(shard.count)},
                    {"clips", job.clips.size()},
                    {"audio_fingerprint", fingerprint_of_clips(job.clips, job.options.threads)},
                    {"text_fingerprint", text.hex()}};
}

/// The trials with the most errors beyond their clip's clean ones, one for each clip.
std::vector<WorstClip> worst_clips(const EvalJob& job, const ScoreGrid& grid,
                                   std::span<const Outcome> outcomes) {
  const std::size_t count = job.options.shard.count > 1 ? 0 : job.options.worst_clips;
  std::vector<std::pair<std::ptrdiff_t, std::size_t>> losses(job.clips.size());
  std::vector<const Outcome*> clean(job.clips.size());
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const auto [clip, condition] = job.trials[i];
    if (outcomes[i].error) continue;
    if (condition == job.clean && job.conditions.size() > 1) {
      clean[clip] = &outcomes[i];
      continue;
    }
    const Scores* before =
        job.clean && condition != job.clean ? grid.scores[*job.clean][clip] : nullptr;
    const std::ptrdiff_t loss =
        grid.scores[condition][clip]->word_errors() - (before ? before->word_errors() : 0);
    if (loss > losses[clip].first) losses[clip] = {loss, i};
  }
  std::ranges::stable_sort(losses, std::greater(), [](const auto& loss) { return loss.first; });

  std::vector<WorstClip> worst;
  for (const auto& [loss, index] : losses) {
    if (loss <= 0 || worst.size() == count) break;
    const Trial& trial = job.trials[index];
    const auto align = [&](const Outcome& outcome) {
      return align_words(job.references[trial.clip], outcome.text, job.options.normalizer);
    };
    Outcome again;
    std::optional<Output> degraded = job.degrade(trial, again);
    if (!degraded) continue;  // The file has gone since it was recognized.
    const Audio source = load(job.clips[trial.clip]);
    WorstClip& entry = worst.emplace_back(WorstClip{
        .id = job.clips[trial.clip].id,
        .condition = job.conditions[trial.condition].name,
        .alignment = align(outcomes[index]),
        .clean_audio = badline::resample(source.samples, source.sample_rate, degraded->sample_rate),
        .degraded = *std::move(degraded)});
    if (clean[trial.clip]) entry.clean_alignment = align(*clean[trial.clip]);
  }
  return worst;
}

}  // namespace

Report score_and_save(const EvalJob& job, const RecognizerIdentity& recognizer,
                      std::span<const Outcome> outcomes, Journal& journal) {
  journal.finish(outcomes);
  const EvalOptions& options = job.options;
  const std::vector<Scores> scores = score_each(
      outcomes.size(),
      [&](std::size_t i) { return TextPair(job.references[job.trials[i].clip], outcomes[i].text); },
      {options.normalizer, options.threads});
  const ScoreGrid grid = grid_of(job, outcomes, scores);

  Value data =
      summarize(grid, job.groupings, {.resamples = options.resamples, .threads = options.threads});
  data.map().insert(data.map().begin(),
                    {{"format", "badline-report"},
                     {"version", Report::version},
                     {"recognizer", Value::Map{{"name", recognizer.name},
                                               {"fingerprint", recognizer.fingerprint}}}});
  for (std::size_t condition = 0; condition < job.conditions.size(); ++condition) {
    describe_condition(data["conditions"].list()[condition], job, condition, outcomes);
  }
  data["clean"] = job.clean ? Value(job.conditions[*job.clean].name) : Value();
  data["failures"] = list_failures(job, outcomes);
  data["seed"] = options.seed;
  data["epoch"] = options.epoch;
  data["assign"] = options.assign;
  data["normalizer"] = options.normalizer.describe();
  data["data"] = describe_data(job);
  data["banks"] = describe_banks(job);
  data["versions"] = versions();
  data["versions"]["icu"] = icu_version();
  data["clips"] = list_clips(job, grid);
  Report report(std::move(data));

  if (const std::filesystem::path& folder = journal.folder(); !folder.empty()) {
    write_file(folder / "report.json", report.to_json());
    write_file(folder / "report.md", report.table(TableFormat::markdown));
    write_file(folder / "report.tex", report.table(TableFormat::latex));
    write_file(folder / "report.csv", report.table(TableFormat::csv));
    const std::vector<WorstClip> worst = worst_clips(job, grid, outcomes);
    if (!worst.empty()) write_file(folder / "clips.html", clips_page(report, worst));
    write_file(folder / "report.html", report_page(report, !worst.empty()));
  }
  return report;
}

}  // namespace badline::detail
