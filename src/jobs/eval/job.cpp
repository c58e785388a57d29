#include "eval/job.hpp"

#include <algorithm>
#include <map>

#include "audio/fingerprint.hpp"
#include "augment/clip_writer.hpp"
#include "augment/protect_inputs.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/parallel.hpp"
#include "clips/key.hpp"
#include "graph/bank_needs.hpp"
#include "report/gates.hpp"

namespace badline::detail {
namespace {

bool leaves_audio_alone(const Condition& condition) {
  return std::ranges::all_of(condition.recipe.definition().at("steps").list(),
                             [](const Value& step) { return step.at("type") == Value("clean"); });
}

std::size_t assigned_condition(const EvalJob& job, const Clip& clip) {
  Random random(derive_seed(clip_seed(job.options.seed, clip.id, job.options.epoch), "condition"));
  if (random.below(3) == 0) return *job.clean;
  const std::size_t other = random.below(job.conditions.size() - 1);
  return other + (other >= *job.clean);
}

/// Whether a field is the clips' turns or words, or has the transcript for half of them or more.
bool holds_transcripts(std::span<const Clip> clips, std::span<const Value> rows,
                       const std::string& field) {
  if (same_field_name(field, "turns") || same_field_name(field, "words")) return true;
  const Normalizer normalize;
  std::size_t filled = 0;
  std::size_t copies = 0;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const std::string value = normalize(text_of_field(rows[i], field));
    filled += !value.empty();
    copies += !value.empty() && value == normalize(clips[i].text.value_or(""));
  }
  return copies > 0 && 2 * copies >= filled;
}

/// Reports hold no transcripts, so a group by one is named after the first id that has it.
void add_rows(Groupings& groupings, std::span<const Clip> clips,
              const std::vector<std::string>& fields) {
  if (fields.empty()) return;
  std::vector<Value> rows(clips.size());
  std::ranges::transform(clips, rows.begin(), [](const Clip& clip) { return clip.fields(); });
  for (const std::string& field : fields) {
    if (!holds_transcripts(clips, rows, field)) continue;
    std::vector<std::string> values;
    std::map<std::string, std::string> first_ids;
    for (std::size_t i = 0; i < clips.size(); ++i) {
      const Value* value = find_field(rows[i], field);
      values.push_back(value && !value->is_null() ? value->to_text() : "");
      std::string& id = first_ids.try_emplace(values[i], clips[i].id).first->second;
      id = std::min(id, clips[i].id);
    }
    for (std::size_t i = 0; i < clips.size(); ++i) {
      if (!values[i].empty()) rows[i][field] = "as in " + first_ids[values[i]];
    }
  }
  for (const Value& row : rows) groupings.add(row);
}

}  // namespace

EvalJob::EvalJob(std::span<const Clip> input, std::span<const Condition> condition_set,
                 const EvalOptions& given)
    : options(given),
      all_clips(input),
      clips(given.shard.of(input)),
      conditions(condition_set),
      groupings(given.by) {
  discard_junit(options.junit);
  if (input.empty() || conditions.empty()) fail("an evaluation needs a clip and a condition");
  check_distinct_ids(input);
  for (const Condition& condition : conditions) {
    if (std::ranges::count(conditions, condition.name, &Condition::name) == 1) continue;
    fail("two conditions have the name '{}'", condition.name);
  }
  std::vector<std::string> names(conditions.size());
  std::ranges::transform(conditions, names.begin(), &Condition::name);
  options.gates.validate(names);
  if (!options.gates.empty() && options.shard.count > 1) {
    fail("gates need the whole report; give them to the run that merges the shards");
  }
  if (!options.junit.empty() &&
      (options.junit.extension() != ".xml" || is_directory(options.junit))) {
    fail("{} is {}; name a file that ends in .xml", option("junit"), options.junit.string());
  }
  thread_count(options.threads);
  bootstrap({}, {}, {.resamples = options.resamples});
  constexpr std::size_t max_worst_clips = 200;
  if (options.worst_clips > max_worst_clips) {
    fail("worst_clips is {}; give at most {}", options.worst_clips, max_worst_clips);
  }
  for (const Clip& clip : clips) {
    if (clip.text) continue;
    fail("clip '{}' has no 'text' to score against; give a manifest with a transcript in each row",
         clip.id);
  }
  add_rows(groupings, input, options.by);
  groupings.require_fields();

  GraphOptions banks{options.seed, options.noise, options.speech, options.rirs};
  std::vector<Recipe> recipes;
  for (const Condition& condition : conditions) {
    if (banks.speech.empty() && input.size() > 1 && condition.recipe.needs_bank("speech")) {
      banks.speech = Bank(std::vector(input.begin(), input.end()));
    }
    if (!clean && leaves_audio_alone(condition)) clean = graphs.size();
    require_fields(condition.recipe, input);
    graphs.emplace_back(condition.recipe, banks);
    recipes.push_back(condition.recipe);
  }
  refuse_misnamed_banks(recipes, banks);
  if (options.assign && (!clean || conditions.size() < 2)) {
    fail("assigning conditions needs one with no steps, and at least one other");
  }
  for (std::size_t condition = 0; condition < conditions.size(); ++condition) {
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
      if (options.assign && assigned_condition(*this, clips[clip]) != condition) continue;
      trials.push_back({clip, condition});
    }
  }
}

std::optional<Output> EvalJob::degrade(const Trial& trial, Hypothesis& row) const {
  const Clip& clip = clips[trial.clip];
  row = {clip.id, conditions[trial.condition].name, clip.text.value_or("")};
  if (!clip.speaker.empty()) row.speaker = clip.speaker;
  try {
    Output output = degrade_clip(graphs[trial.condition], clip, options.epoch);
    row.audio_hash = Fingerprint().add_samples(output.audio, output.sample_rate).hex();
    row.trace = output.trace.to_json();
    row.duration_s = static_cast<double>(output.audio.size()) / output.sample_rate;
    return output;
  } catch (const AudioError& error) {
    row.error = error.what();
    return std::nullopt;
  }
}

Report load_earlier_report(const std::filesystem::path& path, const std::filesystem::path& output) {
  Report report = Report::load(path);
  if (output.empty()) return report;
  refuse_to_overwrite(output / "report.json",
                      {{Clip{.path = is_directory(path) ? path / "report.json" : path}}});
  return report;
}

std::string EvalJob::rendered_id(const Trial& trial) const {
  return conditions[trial.condition].name + "__" + clips[trial.clip].id;
}

}  // namespace badline::detail
