#include <algorithm>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "eval/score_and_save.hpp"
#include "graph/sweep_names.hpp"
#include "transcripts/transcript_file.hpp"

namespace badline {
namespace {
using detail::Hypothesis;

/// What a row says beside its id and text. Other programs' rows may say none of it.
Hypothesis details_in(const Value& fields) {
  using detail::text_of_field;
  Hypothesis row{
      .condition = text_of_field(fields, "condition"),
      .recognizer = {text_of_field(fields, "recognizer"), text_of_field(fields, "fingerprint")},
      .audio_hash = text_of_field(fields, "audio_hash")};
  // A rendered manifest has `text`, which would score as a perfect hypothesis.
  if (!row.audio_hash.empty() && !find_field(fields, detail::hypothesis_field)) {
    detail::fail("the row has no 'pred_text'");
  }
  if (const std::string error = text_of_field(fields, "error"); !error.empty()) row.error = error;
  row.recognition_s = detail::parse_number(text_of_field(fields, "recognition_s"));
  row.latency_s = detail::parse_number(text_of_field(fields, "latency_s"));
  if (const Value* versions = fields.find("recognizer_versions"); versions && versions->is_map()) {
    for (const auto& [name, text] : versions->map()) row.recognizer.versions[name] = text.to_text();
  }
  return row;
}

std::vector<std::filesystem::path> hypothesis_files(std::span<const std::filesystem::path> paths) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& path : paths) {
    std::vector<std::filesystem::path> found = detail::shard_hypotheses(path);
    const std::filesystem::path own = is_directory(path) ? path / detail::hypotheses_name : path;
    if (found.empty() || exists(own)) found.push_back(own);
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

/// Hypotheses from files, each matched to its trial.
class ImportedHypotheses {
 public:
  explicit ImportedHypotheses(const detail::EvalJob& job) : job_(job), rows_(job.trials.size()) {
    for (std::size_t i = 0; i < job.trials.size(); ++i) {
      const std::string id = job.rendered_id(job.trials[i]);
      trials_[id] = i;
      trials_.emplace(detail::file_name_for(id), i);  // For recognizers that go by the file.
      const Condition& condition = job.conditions[job.trials[i].condition];
      trials_.emplace(detail::first_spelling(condition.name) + id.substr(condition.name.size()), i);
    }
  }

  void read(const std::filesystem::path& path) {
    std::vector<Hypothesis> details;
    const detail::TranscriptFile file(path, Side::hypothesis, [&](const Value& fields) {
      details.push_back(details_in(fields));
      return true;
    });
    std::size_t copies = 0;
    for (std::size_t i = 0; i < details.size(); ++i) {
      const Transcript& transcript = file.rows[i];
      Row row{std::move(details[i]), fmt::format("{}:{}", file.name, transcript.line)};
      row.id = transcript.id;
      if (!transcript.text.empty()) row.error.reset();
      if (!row.error) row.pred_text = transcript.text;
      const std::size_t trial = trial_of(row);
      const Normalizer& normalized = job_.options.normalizer;
      copies += !file.names_hypotheses &&
                normalized(transcript.text) ==
                    normalized(job_.clips[job_.trials[trial].clip].text.value_or(""));
      add(rows_[trial], std::move(row));
    }
    file.refuse_as_copy_of_references(copies);
  }

  RecognizerIdentity recognizer() const { return recognizer_.value_or(RecognizerIdentity()); }

  /// Degrades the clip again, for its trace and to see that the hypothesis is of this audio.
  Hypothesis checked(std::size_t trial) const {
    Hypothesis own;
    if (!job_.degrade(job_.trials[trial], own)) return own;
    const Row& row = rows_[trial];
    if (row.place.empty()) {
      detail::fail("there is no hypothesis for '{}' under '{}' (the id '{}' if it was rendered)",
                   own.id, own.condition, job_.rendered_id(job_.trials[trial]));
    }
    if (!row.audio_hash.empty() && row.audio_hash != own.audio_hash) {
      detail::fail(
          "{}: the hypothesis for '{}' under '{}' is of other audio. Give the same conditions, "
          "seed and banks as when it was made, with the same library versions",
          row.place, own.id, own.condition);
    }
    own.take_answer_of(row);
    return own;
  }

 private:
  struct Row : Hypothesis {
    std::string place;
  };

  void add(Row& slot, Row row) {
    if (!recognizer_) recognizer_ = row.recognizer;
    if (row.recognizer != *recognizer_) {
      detail::fail(
          "{}: this is from the model '{}' {}, and the rows before from '{}' {}; name the files of "
          "one run",
          row.place, row.recognizer.name, row.recognizer.fingerprint, recognizer_->name,
          recognizer_->fingerprint);
    }
    // A folder has a row twice once its shards are merged, and a failed one may be tried again.
    const bool agrees = slot.pred_text == row.pred_text && slot.audio_hash == row.audio_hash;
    const bool repeats = !row.recognizer.name.empty() && (agrees || slot.error || row.error);
    if (!slot.place.empty() && !repeats) {
      detail::fail("{}: the id '{}' is also at {}; name the files of one run", row.place, row.id,
                   slot.place);
    }
    if (!slot.pred_text) slot = std::move(row);
  }

  std::size_t trial_of(const Row& row) const {
    for (const std::string& id : {row.condition + "__" + row.id, row.id}) {
      if (const auto found = trials_.find(id); found != trials_.end()) return found->second;
    }
    detail::fail("{}: the id '{}'{} is not in this evaluation, whose ids are CONDITION__ID",
                 row.place, row.id, row.condition.empty() ? "" : " under '" + row.condition + "'");
  }

  const detail::EvalJob& job_;
  std::unordered_map<std::string, std::size_t> trials_;
  std::vector<Row> rows_;
  std::optional<RecognizerIdentity> recognizer_;
};

}  // namespace

Report evaluate_hypotheses(std::span<const Clip> clips,
                           std::span<const std::filesystem::path> hypotheses,
                           std::span<const Condition> conditions, const EvalOptions& options,
                           const std::string& recognizer_name) {
  if (hypotheses.empty()) detail::fail("name at least one file of hypotheses");
  const detail::EvalJob job(clips, conditions, options);
  ImportedHypotheses imported(job);
  for (const std::filesystem::path& file : hypothesis_files(hypotheses)) imported.read(file);
  RecognizerIdentity recognizer = imported.recognizer();
  if (!recognizer_name.empty() && recognizer_name != recognizer.name) {
    recognizer = {recognizer_name, ""};
  }
  if (recognizer.name.empty()) recognizer.name = hypotheses[0].filename().string();

  std::vector<Hypothesis> rows(job.trials.size());
  detail::parallel_for(
      rows.size(), options.threads, [&](std::size_t i) { rows[i] = imported.checked(i); },
      options.progress);
  // Rows can be edited, as by a second pass, and must not stand in for the model's own when it next
  // resumes. So they are saved under its fingerprint only if it gave them in this folder.
  std::optional<detail::Journal> journal(std::in_place, job, recognizer);
  const auto is_models_own = [&](const Hypothesis& row) {
    const Hypothesis* saved = journal->recall(row.audio_hash);
    return row.error || (saved && saved->pred_text == row.pred_text);
  };
  if (!std::ranges::all_of(rows, is_models_own)) {
    journal.emplace(job, RecognizerIdentity{recognizer.name, ""});
  }
  return score_and_save(job, recognizer, rows, *journal);
}

}  // namespace badline
