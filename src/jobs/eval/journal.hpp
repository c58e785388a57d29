#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/files.hpp"
#include "eval/job.hpp"

namespace badline::detail {

inline constexpr const char* hypotheses_name = "hypotheses.jsonl";

/// The hypotheses files of the shards under a folder.
std::vector<std::filesystem::path> shard_hypotheses(const std::filesystem::path& folder);

/// A run's hypotheses on disk. Each is appended as it comes, and synced, so that
/// neither a kill nor a power cut loses one.
/// With no output folder it keeps nothing.
class Journal {
 public:
  /// Claims the run's folder. Throws UsageError if another run has it, or if it holds files that
  /// would be overwritten and are not a run's.
  Journal(const EvalJob& job, RecognizerIdentity recognizer);

  /// Where this run writes: the output folder, or its shard's under that.
  const std::filesystem::path& folder() const { return folder_; }

  /// What this model gave for these very samples, if that is saved.
  const Hypothesis* recall(const std::string& audio_hash) const;
  /// Any thread may call it.
  void append(std::vector<Hypothesis> rows);
  /// Rewrites the file with this run's rows alone, in order. What other models or conditions left
  /// in it moves to a file beside it, for a later run. If every trial failed and there are earlier
  /// rows, it changes nothing and throws Error.
  void finish(std::span<const Hypothesis> rows);

 private:
  /// Returns the length of the file's whole lines.
  std::size_t read(const std::filesystem::path& file, bool is_own);

  RecognizerIdentity recognizer_;
  std::filesystem::path folder_;
  std::optional<FileLock> lock_;
  std::unordered_map<std::string, Hypothesis> saved_;  ///< This model's, by audio hash.
  /// Every earlier hypothesis in this folder, once.
  std::map<std::string, std::string> earlier_;
  std::set<std::string> set_aside_;  ///< The keys of those that are in the file of earlier ones.
  std::mutex mutex_;
  FileDescriptor file_;
};

}  // namespace badline::detail
