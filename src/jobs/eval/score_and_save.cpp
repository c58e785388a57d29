#include "eval/score_and_save.hpp"

#include <algorithm>
#include <map>

#include "audio/fingerprint.hpp"
#include "badline/audio.hpp"
#include "base/text.hpp"
#include "eval/repeat.hpp"
#include "metrics/scorer.hpp"
#include "normalize/unicode.hpp"
#include "report/page.hpp"
#include "report/paired_metrics.hpp"
#include "report/shareable.hpp"

namespace badline::detail {
namespace {

ScoreGrid grid_of(const EvalJob& job, std::span<const Hypothesis> rows,
                  const std::vector<Scores>& scores) {
  ScoreGrid grid{.clean = job.clean, .paired = !job.options.assign};
  for (const Clip& clip : job.clips) {
    grid.ids.emplace_back(clip.id);
    grid.speakers.emplace_back(clip.speaker);
  }
  for (const Condition& condition : job.conditions) {
    grid.conditions.push_back(condition.name);
    grid.scores.emplace_back(job.clips.size());
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].audio_hash.empty())
      grid.scores[job.trials[i].condition][job.trials[i].clip] = &scores[i];
  }
  return grid;
}

/// Adds how a condition was made, and how the recognizer fared, to its scores.
ConditionReport describe_condition(const ConditionScores& scores, const Condition& condition,
                                   std::span<const Hypothesis> rows) {
  std::map<std::string_view, const Hypothesis*> own;
  for (const Hypothesis& row : rows) {
    if (row.condition == condition.name) own[row.id] = &row;
  }
  ConditionReport entry{scores, own.size()};
  double timed_s = 0;
  double recognition_s = 0;
  std::vector<double> latencies;
  Fingerprint audio;
  for (const auto& [id, row] : own) {
    audio.add(id).add(row->audio_hash);
    entry.failed += row->error.has_value();
    if (row->error) continue;
    entry.empty += trim(row->heard()).empty();
    entry.duration_s += row->duration_s;
    timed_s += row->recognition_s ? row->duration_s : 0;
    recognition_s += row->recognition_s.value_or(0);
    if (row->latency_s) latencies.push_back(*row->latency_s);
  }
  if (!latencies.empty()) {
    std::ranges::sort(latencies);
    const std::size_t count = latencies.size();
    entry.latency_median_s = (latencies[(count - 1) / 2] + latencies[count / 2]) / 2;
    entry.latency_p95_s = latencies[(95 * count + 99) / 100 - 1];
  }
  entry.real_time_factor = rate_of(recognition_s, timed_s);
  entry.recipe = condition.recipe.definition();
  entry.sweep = condition.sweep;
  entry.audio_fingerprint = audio.hex();
  return entry;
}

void add_clips(Report& report, const EvalJob& job, const ScoreGrid& grid) {
  std::map<std::string_view, std::string> references;
  for (std::size_t i = 0; i < job.clips.size(); ++i) {
    const Clip& clip = job.clips[i];
    const std::string& reference = references[clip.id] = clip.text.value_or("");
    ClipErrors& entry = report.clips.emplace_back(ClipErrors{
        clip.id, clip.speaker, Fingerprint().add(job.options.normalizer(reference)).hex()});
    for (const auto& scores : grid.scores) {
      entry.word_errors.push_back(scores[i] ? std::optional(scores[i]->word_errors())
                                            : std::nullopt);
      if (scores[i]) entry.words = scores[i]->words;
      for (const PairedMetric& metric : paired_metrics) {
        if (report.pooled.*metric.occasions == 0) continue;
        entry.other_errors[std::string(metric.name)].push_back(scores[i] ? metric.errors(*scores[i])
                                                                         : 0);
      }
    }
    for (const Breakdown& breakdown : report.breakdowns) {
      const std::string& value =
          job.groupings.value_of(entry.groups.size(), &clip - job.all_clips.data());
      entry.groups.push_back(
          std::ranges::lower_bound(breakdown.groups, value, {}, &ScoredGroup::value) -
          breakdown.groups.begin());
    }
  }
  Fingerprint text;
  for (const auto& [id, reference] : references) text.add(id).add(reference);
  const Shard& shard = job.options.shard;
  report.data = {job.options.input.filename(), fmt::format("{}/{}", shard.index, shard.count),
                 job.clips.size(), fingerprint_of_clips(job.clips, job.options.threads),
                 text.hex()};
}

void add_banks(Report& report, const EvalJob& job) {
  std::set<std::string_view> listed;
  for (const Graph& graph : job.graphs) {
    const GraphOptions& given = graph.options();
    for (const auto& [name, bank] :
         {std::pair("noise", &given.noise), {"speech", &given.speech}, {"rirs", &given.rirs}}) {
      if (bank->empty() || !graph.recipe().needs_bank(name) || !listed.insert(name).second)
        continue;
      std::vector<std::string> files;
      for (const std::filesystem::path& path : paths_of(*bank)) files.push_back(path.filename());
      report.banks.emplace_back(
          name, BankRecord{join(files), bank->size(),
                           fingerprint_of_clips(clips_of(*bank), job.options.threads)});
    }
  }
}

Report make_report(const EvalJob& job, std::span<const Hypothesis> rows, const ScoreGrid& grid) {
  const EvalOptions& options = job.options;
  const BootstrapOptions resampling{.resamples = options.resamples, .threads = options.threads};
  const Summary<> summary = summarize(grid, resampling);
  Report report{{{}, summary.pooled, summary.macro, summary.statistics}};
  for (std::size_t i = 0; i < job.conditions.size(); ++i) {
    report.conditions.push_back(describe_condition(summary.conditions[i], job.conditions[i], rows));
  }
  report.breakdowns =
      job.groupings.break_down(grid, resampling, job.clips.data() - job.all_clips.data());
  if (job.clean) report.clean = job.conditions[*job.clean].name;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Hypothesis& row = rows[i];
    if (!row.error) continue;
    report.failures.push_back({{row.id, job.clips[job.trials[i].clip].path, *row.error},
                               row.condition,
                               row.audio_hash.empty() ? "audio" : "recognizer"});
  }
  report.seed = options.seed;
  report.epoch = options.epoch;
  report.assign = options.assign;
  report.normalizer = options.normalizer.describe();
  report.versions = versions();
  add_clips(report, job, grid);
  add_banks(report, job);
  return report;
}

/// The trials with the most errors beyond their clip's clean ones, one for each clip.
std::vector<WorstClip> worst_clips(const EvalJob& job, const ScoreGrid& grid,
                                   std::span<const Hypothesis> rows) {
  const std::size_t count = job.options.shard.count > 1 ? 0 : job.options.worst_clips;
  std::vector<std::pair<std::ptrdiff_t, std::size_t>> losses(job.clips.size());
  std::vector<const Hypothesis*> clean(job.clips.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto [clip, condition] = job.trials[i];
    if (rows[i].error) continue;
    if (condition == job.clean && job.conditions.size() > 1) {
      clean[clip] = &rows[i];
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
    const auto align = [&](const Hypothesis& row) {
      return align_words(row.text, row.heard(), job.options.normalizer);
    };
    Hypothesis again;
    std::optional<Output> degraded = job.degrade(trial, again);
    if (!degraded) continue;  // The file has gone since it was recognized.
    const Audio source = load(job.clips[trial.clip]);
    WorstClip& entry = worst.emplace_back(WorstClip{
        .id = again.id,
        .condition = again.condition,
        .alignment = align(rows[index]),
        .clean_audio = badline::resample(source.samples, source.sample_rate, degraded->sample_rate),
        .degraded = *std::move(degraded)});
    if (clean[trial.clip]) entry.clean_alignment = align(*clean[trial.clip]);
  }
  return worst;
}

}  // namespace

Report score_and_save(const EvalJob& job, const RecognizerIdentity& recognizer,
                      std::span<const Hypothesis> rows, Journal& journal,
                      std::vector<BreakingPoint> points) {
  journal.finish(rows);
  const std::vector<Scores> scores = score_each(
      rows.size(), [&](std::size_t i) { return TextPair(rows[i].text, rows[i].heard()); },
      {job.options.normalizer, job.options.threads});
  const ScoreGrid grid = grid_of(job, rows, scores);
  Report report = make_report(job, rows, grid);
  report.recognizer = recognizer;
  report.breaking_points = std::move(points);
  make_shareable(report);
  report.gates = apply_gates(report, job.options.gates);
  if (job.options.like && job.options.shard.count == 1) {
    report.like = repetition_of(*job.options.like, report);
  }

  if (const std::filesystem::path& file = job.options.junit; !file.empty()) {
    make_folder(file.parent_path());
    write_file(file, report.junit());
  }
  if (const std::filesystem::path& folder = journal.folder(); !folder.empty()) {
    write_file(folder / "report.json", report.to_json());
    write_file(folder / "report.md", report.table(TableFormat::markdown));
    write_file(folder / "report.tex", report.table(TableFormat::latex));
    write_file(folder / "report.csv", report.table(TableFormat::csv));
    const std::vector<WorstClip> worst = worst_clips(job, grid, rows);
    if (!worst.empty()) write_file(folder / "clips.html", clips_page(report, worst));
    write_file(folder / "report.html", report_page(report, !worst.empty()));
  }
  return report;
}

}  // namespace badline::detail
