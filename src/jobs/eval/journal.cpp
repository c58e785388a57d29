#include "eval/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "augment/protect_inputs.hpp"
#include "base/text.hpp"
#include "report/report_json.hpp"

namespace badline::detail {

void json_fields(auto& field, Hypothesis& self) {
  BADLINE_FIELDS(self.id, self.condition, self.text, self.pred_text);
  field.if_set("error", self.error);
  field.if_set("speaker", self.speaker);
  field("duration", self.duration_s);
  field.if_set("recognition_s", self.recognition_s);
  field.if_set("latency_s", self.latency_s);
  field("recognizer", self.recognizer.name);
  field("fingerprint", self.recognizer.fingerprint);
  unless_empty(field, "recognizer_versions", self.recognizer.versions);
  field("audio_hash", self.audio_hash);
  field("trace", Value::from_json(self.trace));
}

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
    protect_manifests(folder / name, job.graphs, job.options.input);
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
std::string key_of(const Hypothesis& row) {
  return fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}{6}", '\0', row.recognizer.name,
                     row.recognizer.fingerprint, row.condition, row.id, row.audio_hash,
                     row.heard());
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
    : recognizer_(std::move(recognizer)), folder_(job.options.output) {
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
  for (const auto& entry : earlier_) set_aside_.insert(entry.first);
  const fs::path path = folder_ / hypotheses_name;
  const std::size_t whole = read(path, true);
  file_ = FileDescriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file_ || ::ftruncate(file_.get(), whole) != 0) {
    fail_to_write(path);
  }
  sync_folder(folder_);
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
    Hypothesis row;
    try {
      read_json(Value::from_json(line.text), row);
    } catch (const UsageError&) {
      fail("{}:{}: this is not a row that badline wrote; move the file, or choose another output",
           file.string(), line.number);
    }
    if (row.error) continue;
    if (is_own) earlier_[key_of(row)] = line.text;
    const std::string& model = row.recognizer.fingerprint;
    if (!model.empty() && model == recognizer_.fingerprint) saved_[row.audio_hash] = row;
  }
  return whole;
}

const Hypothesis* Journal::recall(const std::string& audio_hash) const {
  const auto found = saved_.find(audio_hash);
  return found == saved_.end() ? nullptr : &found->second;
}

void Journal::append(std::vector<Hypothesis> rows) {
  if (!file_ || rows.empty()) return;
  std::string lines;
  for (Hypothesis& row : rows) {
    row.recognizer = recognizer_;
    lines += json_of(row).to_json() + '\n';
  }
  std::unique_lock lock(mutex_);
  const bool written = write_all(file_.get(), lines);
  lock.unlock();
  if (!written || ::fdatasync(file_.get()) != 0) {
    fail_to_write(folder_ / hypotheses_name);
  }
}

void Journal::finish(std::span<const Hypothesis> rows) {
  if (!file_) return;
  const std::size_t failed =
      rows.size() - std::ranges::count(rows, std::optional<std::string>(), &Hypothesis::error);
  if (failed > 0 && failed == rows.size() && !earlier_.empty()) {
    fail<Error>(
        "every clip failed, so the earlier results in {} stay as they are. The first cause: {}",
        folder_.string(), rows[0].error.value_or(""));
  }
  keep_fuller_report(folder_, failed);
  // An earlier run's reports go first, so that a kill cannot leave them among this run's.
  for (const char* name : report_names) fs::remove(folder_ / name);
  const auto save_earlier = [&] {
    AtomicFile file(folder_ / earlier_hypotheses_name);
    for (const auto& entry : earlier_) file.write(entry.second + '\n');
    if (!earlier_.empty()) file.commit_to_disk();
    if (earlier_.empty()) fs::remove(folder_ / earlier_hypotheses_name);
  };
  AtomicFile file(folder_ / hypotheses_name);
  std::vector<std::string> taken_back;
  for (Hypothesis row : rows) {
    row.recognizer = recognizer_;
    file.write(json_of(row).to_json() + '\n');
    if (std::string key = key_of(row); set_aside_.contains(key)) {
      taken_back.push_back(std::move(key));
    } else {
      earlier_.erase(key);
    }
  }
  save_earlier();  // So every row is in one file or the other, wherever the power fails.
  file.commit_to_disk();
  for (const std::string& key : taken_back) earlier_.erase(key);
  if (!taken_back.empty()) save_earlier();
}

}  // namespace badline::detail
