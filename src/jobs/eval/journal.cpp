#include "eval/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

constexpr const char* earlier_hypotheses_name = "earlier-hypotheses.jsonl";
constexpr const char* earlier_report_name = "earlier-report.json";
constexpr std::array report_names = {"report.json", "report.md",   "report.tex",
                                     "report.csv",  "report.html", "clips.html"};
constexpr const char* eval_lock_name = ".badline-eval.lock";

/// Files of these names are replaced, so they must be those of an earlier run.
void refuse_foreign_files(const EvalJob& job, const fs::path& folder) {
  const bool has_had_a_run = fs::exists(folder / eval_lock_name);
  std::vector<const char*> names = {hypotheses_name, earlier_hypotheses_name, earlier_report_name};
  names.insert(names.end(), report_names.begin(), report_names.end());
  for (const char* name : names) {
    job.protect_manifests(folder / name);
    if (has_had_a_run || !fs::exists(folder / name) || fs::path(name).extension() == ".jsonl")
      continue;
    try {
      Report::load(folder);  // A copy of a run's folder may lack its hidden files.
      return;
    } catch (const UsageError&) {
      fail("{} has a {} that badline did not write; choose another output", folder.string(), name);
    }
  }
}

/// What makes two rows the same hypothesis, whenever each was made.
std::string key_of_row(const Value& row) {
  std::string key;
  for (const char* name :
       {"recognizer", "fingerprint", "condition", "id", "audio_hash", "pred_text"})
    key += row.at(name).to_json();
  return key;
}

/// A run's report does not take the place of one with fewer failures, which moves aside.
void keep_fuller_report(const fs::path& folder, std::size_t failed) {
  const auto failed_in = [&](const char* name) {
    try {
      return Report::load(folder / name).failed();
    } catch (const Error&) {
      return failed;
    }
  };
  if (failed == 0) return;
  const std::size_t last = failed_in("report.json");
  if (last < failed && last <= failed_in(earlier_report_name)) {
    fs::rename(folder / "report.json", folder / earlier_report_name);
  }
}

}  // namespace

std::vector<fs::path> shard_hypotheses(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const fs::path& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.filename().string().starts_with("shard-") && fs::exists(entry / hypotheses_name)) {
      files.push_back(entry / hypotheses_name);
    }
  }
  std::ranges::sort(files);
  return files;
}

Journal::Journal(const EvalJob& job, RecognizerIdentity recognizer)
    : job_(job), recognizer_(std::move(recognizer)), folder_(job.options.output) {
  if (folder_.empty()) return;
  const Shard& shard = job.options.shard;
  if (shard.count > 1) folder_ /= fmt::format("shard-{}-of-{}", shard.index, shard.count);
  make_folder(folder_);
  refuse_foreign_files(job, folder_);
  if (!lock_.emplace(folder_ / eval_lock_name).try_lock(FileLock::Mode::exclusive)) {
    fail("another run is writing to {}", folder_.string());
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (AtomicFile::is_leftover(entry.path())) fs::remove(entry.path());
  }
  for (const fs::path& file : shard_hypotheses(folder_)) read(file, false);
  read(folder_ / earlier_hypotheses_name, true);
  const fs::path path = folder_ / hypotheses_name;
  const std::size_t whole = read(path, true);
  file_ = FileDescriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file_ || ::ftruncate(file_.get(), whole) != 0) {
    fail("cannot write {}: {}", path.string(), system_reason());
  }
  ::fsync(FileDescriptor(::open(folder_.c_str(), O_RDONLY | O_CLOEXEC)).get());
}

std::size_t Journal::read(const fs::path& file, bool is_own) {
  if (!fs::exists(file)) return 0;
  std::string text = read_file(file);
  // A power cut can leave zeros after the last row that was synced, and a kill the start of a line.
  if (text.starts_with('{') || text.find_first_not_of('\0') == text.npos) {
    text.resize(std::min(text.size(), text.find('\0')));
  }
  constexpr std::string_view row_start = R"({"id")";
  const std::size_t whole = text.rfind('\n') + 1;
  const std::string_view tail = std::string_view(text).substr(whole);
  if (row_start.starts_with(tail.substr(0, row_start.size())) &&
      (whole > 0 || !tail.ends_with('}') || tail.find("\"fingerprint\"") != std::string::npos)) {
    text.resize(whole);
  }
  for (const Line& line : nonblank_lines(text)) {
    try {
      const Value row = Value::from_json(line.text);
      const std::string& fingerprint = row.at("fingerprint").string();
      const std::string& audio_hash = row.at("audio_hash").string();
      if (row.find("error")) continue;
      if (is_own) rows_[key_of_row(row)] = line.text;
      if (fingerprint.empty() || fingerprint != recognizer_.fingerprint) continue;
      const Value* seconds = row.find("recognition_s");
      saved_[audio_hash] = {row.at("pred_text").string(),
                            seconds ? std::optional(seconds->number()) : std::nullopt};
    } catch (const UsageError&) {
      fail("{}:{}: this is not a row that badline wrote; move the file, or choose another output",
           file.string(), line.number);
    }
  }
  return whole;
}

bool Journal::recall(Outcome& outcome) const {
  const auto found = saved_.find(outcome.audio_hash);
  if (found == saved_.end()) return false;
  outcome.text = found->second.text;
  outcome.recognition_s = found->second.recognition_s;
  return true;
}

Value Journal::row_of(const Trial& trial, const Outcome& outcome) const {
  const Clip& clip = job_.clips[trial.clip];
  Value row = Value::Map{{"id", clip.id},
                         {"condition", job_.conditions[trial.condition].name},
                         {"text", job_.references[trial.clip]},
                         {"pred_text", outcome.error ? Value() : Value(outcome.text)}};
  if (outcome.error) row["error"] = *outcome.error;
  if (!clip.speaker.empty()) row["speaker"] = clip.speaker;
  row["duration"] = outcome.duration_s;
  if (outcome.recognition_s) row["recognition_s"] = *outcome.recognition_s;
  row["recognizer"] = recognizer_.name;
  row["fingerprint"] = recognizer_.fingerprint;
  row["audio_hash"] = outcome.audio_hash;
  row["trace"] = Value::from_json(outcome.trace);
  return row;
}

void Journal::append(const Trial& trial, const Outcome& outcome) {
  if (!file_) return;
  const std::string row = row_of(trial, outcome).to_json() + '\n';
  std::unique_lock lock(mutex_);
  const bool written = write_all(file_.get(), row);
  lock.unlock();
  if (!written || ::fdatasync(file_.get()) != 0) {
    fail<Error>("cannot write {}: {}", (folder_ / hypotheses_name).string(), system_reason());
  }
}

void Journal::finish(std::span<const Outcome> outcomes) {
  if (!file_) return;
  const std::size_t failed = std::ranges::count_if(
      outcomes, [](const Outcome& outcome) { return outcome.error.has_value(); });
  if (failed > 0 && failed == outcomes.size() && !rows_.empty()) {
    fail<Error>(
        "every clip failed, so the earlier results in {} stay as they are. The first cause: {}",
        folder_.string(), *outcomes[0].error);
  }
  keep_fuller_report(folder_, failed);
  // An earlier run's reports go first, so that a kill cannot leave them among this run's.
  for (const char* name : report_names) fs::remove(folder_ / name);
  AtomicFile file(folder_ / hypotheses_name);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Value row = row_of(job_.trials[i], outcomes[i]);
    file.write(row.to_json() + '\n');
    rows_.erase(key_of_row(row));
  }
  std::string earlier;
  for (const auto& entry : rows_) earlier += entry.second + '\n';
  // In this order every row is in one file or the other, wherever the run is killed.
  const fs::path earlier_file = folder_ / earlier_hypotheses_name;
  if (!earlier.empty()) {
    write_file(earlier_file, (fs::exists(earlier_file) ? read_file(earlier_file) : "") + earlier);
  }
  file.commit();
  if (earlier.empty()) {
    fs::remove(earlier_file);
  } else {
    write_file(earlier_file, earlier);
  }
}

}  // namespace badline::detail
