#include <algorithm>
#include <unordered_map>

#include "badline/transcripts.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "eval/score_and_save.hpp"
#include "transcripts/hypothesis_rows.hpp"

namespace badline {
namespace {

std::string text_field_of(const Transcript& row, std::string_view field) {
  const Value* value = row.fields.find(field);
  return value && !value->is_null() ? value->to_text() : "";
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
    }
  }

  void read(const std::filesystem::path& file) {
    const std::vector<Transcript> rows = read_transcripts(file, Side::hypothesis);
    for (const Transcript& row : rows) {
      const std::string place = fmt::format("{}:{}", file.string(), row.line);
      // A rendered manifest has `text`, which would score as a perfect hypothesis.
      if (row.fields.find("audio_hash") && !detail::names_a_hypothesis(row)) {
        detail::fail("{}: the row has no 'pred_text'", place);
      }
      const detail::RecognizerIdentity own{text_field_of(row, "recognizer"),
                                           text_field_of(row, "fingerprint")};
      if (recognizer_ && own != *recognizer_) {
        detail::fail(
            "{}: this is from the model '{}' {}, and the rows before from '{}' {}; name the files "
            "of one run",
            place, own.name, own.fingerprint, recognizer_->name, recognizer_->fingerprint);
      }
      recognizer_ = own;
      Row next{place, text_field_of(row, "audio_hash"), text_field_of(row, "error"), row.text};
      const Value* seconds = row.fields.find("recognition_s");
      if (seconds && seconds->is_number()) next.recognition_s = seconds->number();

      // A folder has a row twice once its shards are merged, and a failed one may be tried again.
      Row& slot = rows_[trial_of(row, place)];
      const bool repeats =
          !own.name.empty() && (slot.failed() || next.failed() ||
                                (slot.text == next.text && slot.audio_hash == next.audio_hash));
      if (!slot.place.empty() && !repeats) {
        detail::fail("{}: the id '{}' is also at {}; name the files of one run", place, row.id,
                     slot.place);
      }
      if (slot.place.empty() || slot.failed()) slot = std::move(next);
    }
    detail::refuse_copied_references(rows, file.string(), [&](const Transcript& row) {
      return std::string_view(job_.references[job_.trials[trial_of(row, file.string())].clip]);
    });
  }

  detail::RecognizerIdentity recognizer() const {
    return recognizer_.value_or(detail::RecognizerIdentity());
  }

  /// Degrades the clip again, for its trace and to see that the hypothesis is of this audio.
  detail::Outcome outcome(std::size_t trial) const {
    detail::Outcome outcome;
    if (!job_.degrade(job_.trials[trial], outcome)) return outcome;
    const Row& row = rows_[trial];
    if (row.place.empty()) {
      detail::fail("there is no hypothesis for {} (the id '{}' if it was rendered)",
                   job_.describe(job_.trials[trial]), job_.rendered_id(job_.trials[trial]));
    }
    if (!row.audio_hash.empty() && row.audio_hash != outcome.audio_hash) {
      detail::fail(
          "{}: the hypothesis for {} is of other audio. Give the same conditions, seed and "
          "banks as when it was made, with the same library versions",
          row.place, job_.describe(job_.trials[trial]));
    }
    outcome.text = row.text;
    if (row.failed()) outcome.error = row.error;
    outcome.recognition_s = row.recognition_s;
    return outcome;
  }

 private:
  struct Row {
    std::string place;
    std::string audio_hash;
    std::string error;
    std::string text;
    std::optional<double> recognition_s;

    bool failed() const { return text.empty() && !error.empty(); }
  };

  std::size_t trial_of(const Transcript& row, const std::string& place) const {
    const std::string condition = text_field_of(row, "condition");
    for (const std::string& id : {condition + "__" + row.id, row.id}) {
      if (const auto found = trials_.find(id); found != trials_.end()) return found->second;
    }
    detail::fail("{}: the id '{}'{} is not in this evaluation, whose ids are CONDITION__ID", place,
                 row.id, condition.empty() ? "" : " under '" + condition + "'");
  }

  const detail::EvalJob& job_;
  std::unordered_map<std::string, std::size_t> trials_;
  std::vector<Row> rows_;
  std::optional<detail::RecognizerIdentity> recognizer_;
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
  detail::RecognizerIdentity recognizer = imported.recognizer();
  if (!recognizer_name.empty() && recognizer_name != recognizer.name) {
    recognizer = {recognizer_name, ""};
  }
  if (recognizer.name.empty()) recognizer.name = hypotheses[0].filename().string();

  std::vector<detail::Outcome> outcomes(job.trials.size());
  detail::parallel_for(
      outcomes.size(), options.threads, [&](std::size_t i) { outcomes[i] = imported.outcome(i); },
      options.progress);
  // Rows can be edited, as by a second pass, and must not stand in for the model's own when it next
  // resumes. So they are saved under its fingerprint only if it gave them in this folder.
  std::optional<detail::Journal> journal(std::in_place, job, recognizer);
  const auto is_models_own = [&](const detail::Outcome& outcome) {
    detail::Outcome saved = outcome;
    return outcome.error || (journal->recall(saved) && saved.text == outcome.text);
  };
  if (!std::ranges::all_of(outcomes, is_models_own)) {
    journal.emplace(job, detail::RecognizerIdentity{recognizer.name, ""});
  }
  return score_and_save(job, recognizer, outcomes, *journal);
}

}  // namespace badline
