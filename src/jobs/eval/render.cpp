#include <set>

#include "audio/fingerprint.hpp"
#include "augment/output_folder.hpp"
#include "augment/protect_inputs.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "clips/key.hpp"
#include "eval/job.hpp"

namespace badline {
namespace {

Value describe_rendering(const detail::EvalJob& job) {
  const auto ids_of = detail::fingerprint_of_ids;
  Value recipes = Value::Map{};
  for (const Condition& each : job.conditions) {
    Value& recipe = recipes[each.name] = each.recipe.definition();
    if (each.recipe.fields().empty()) continue;
    recipe["fields"] = detail::fingerprint_of_fields(each.recipe, job.all_clips);
  }
  const EvalOptions& options = job.options;
  return Value::Map{{"input", ids_of(job.all_clips)},
                    {"condition set", std::move(recipes)},
                    {"assignment", options.assign},
                    {"seed", options.seed},
                    {"epoch", options.epoch},
                    {"noise bank", detail::fingerprint_of_bank(options.noise)},
                    {"speech bank", detail::fingerprint_of_bank(options.speech)},
                    {"rirs bank", detail::fingerprint_of_bank(options.rirs)},
                    {"number of shards", options.shard.count}};
}

}  // namespace

AugmentSummary render_conditions(std::span<const Clip> clips, std::span<const Condition> conditions,
                                 const EvalOptions& options, bool overwrite) {
  using detail::OutputFolder;
  if (options.output.empty()) detail::fail("rendering needs an output folder");
  if (!options.gates.empty() || !options.junit.empty()) {
    detail::fail("gates need the whole report; give them to the run that scores the hypotheses");
  }
  const detail::EvalJob job(clips, conditions, options);
  std::set<std::string> ids;
  for (const detail::Trial& trial : job.trials) {
    if (ids.insert(job.rendered_id(trial)).second) continue;
    detail::fail("two files would be named '{}'; rename a condition", job.rendered_id(trial));
  }
  AugmentSummary summary{.manifest = options.output / OutputFolder::manifest_name};
  detail::protect_manifests(summary.manifest, job.graphs, options.input);
  detail::protect_audio(options.output / OutputFolder::audio_folder, job.graphs, clips);
  const auto file_of = [&](const detail::Trial& trial) {
    return OutputFolder::audio_file(job.rendered_id(trial));
  };
  detail::FolderJob claim{
      describe_rendering(job), {}, {job.all_clips, job.clips, job.graphs, options.threads}};
  for (const detail::Trial& trial : job.trials) claim.files.push_back(file_of(trial));
  OutputFolder folder(options.output, std::move(claim), options.shard, overwrite);

  std::vector<detail::Hypothesis> outcomes(job.trials.size());
  std::vector<std::string> rows(job.trials.size());
  const auto render = [&](std::size_t i) {
    const detail::Trial& trial = job.trials[i];
    const std::optional<Output> output = job.degrade(trial, outcomes[i]);
    if (!output) return;
    const std::string name = file_of(trial);
    save(options.output / name, output->audio, output->sample_rate);
    Value row = degraded_fields(job.clips[trial.clip], *output);
    row["id"] = job.rendered_id(trial);
    row["audio_filepath"] = name;
    row["condition"] = conditions[trial.condition].name;
    row["audio_hash"] = outcomes[i].audio_hash;
    rows[i] = row.to_json() + '\n';
  };
  detail::parallel_for(rows.size(), options.threads, render, options.progress);

  for (std::size_t i = 0; i < rows.size(); ++i) {
    const detail::Trial& trial = job.trials[i];
    summary.clips += !outcomes[i].error;
    summary.duration_s += outcomes[i].duration_s;
    if (!outcomes[i].error) continue;
    summary.failures.push_back(
        {job.rendered_id(trial), job.clips[trial.clip].path, *outcomes[i].error});
  }
  summary.shards_merged = folder.publish(std::move(rows), summary.failures);
  return summary;
}

}  // namespace badline
