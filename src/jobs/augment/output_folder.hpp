#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "augment/sources.hpp"
#include "badline/write_manifest.hpp"
#include "base/files.hpp"

namespace badline::detail {

struct FolderJob {
  Value settings;                  ///< Whatever decides the output, beside the sources' contents.
  std::vector<std::string> files;  ///< That this shard is to write, in its manifest's order.
  Sources sources;
  bool clean = false;  ///< Whether each of `files` has a clean partner.
};

/// A folder of audio and its manifest, claimed for one job. Shards of that job may share it, and
/// nothing else may: old and new output are never mixed.
class OutputFolder {
 public:
  /// Throws UsageError, with nothing changed, if the folder is in use, if the job would write over
  /// a file that no run wrote, if a source of its output is away, or, without `overwrite`, if that
  /// output is another job's.
  OutputFolder(std::filesystem::path folder, FolderJob job, Shard shard, bool overwrite);

  static constexpr const char* audio_folder = "audio";
  static constexpr const char* clean_folder = "clean";
  static constexpr const char* manifest_name = "manifest.jsonl";
  static std::string audio_file(std::string_view id, AudioFormat format = AudioFormat::wav);
  static std::string clean_file(const std::filesystem::path& audio_file);

  /// Stores this shard's rows, each with its line end, and makes the manifest of all the shards
  /// that have finished here. Returns how many those are. What failed keeps its earlier output.
  std::size_t publish(std::vector<std::string> rows, std::span<const ClipFailure> failures,
                      ManifestFormat also = ManifestFormat::nemo, int threads = 0);

  /// Where the manifest's clips are listed again for Kaldi or Lhotse.
  static std::filesystem::path listing(const std::filesystem::path& folder, ManifestFormat format);
  static bool wrote_listing(const std::filesystem::path& folder, ManifestFormat format);

 private:
  void claim(bool overwrite);
  /// What differs between this job and the folder's.
  std::vector<std::string> differences(const Value& earlier);
  /// What this shard is to write, with the clean clips.
  std::vector<std::string> own_files() const;
  void list_own_files() const;
  /// The audio that runs have written here.
  std::set<std::string> written_files() const;
  void refuse_others_files(const std::set<std::string>& written) const;
  void remove_output(const std::set<std::string>& written) const;
  void remove_leftovers() const;
  void note_passes() const;
  /// The manifest's lines for this shard.
  std::string settle_rows(std::vector<std::string> rows);
  std::vector<std::filesystem::path> state_files(const char* extension) const;
  void remove_listings() const;
  void write_listing(ManifestFormat format, int threads) const;
  std::size_t merge_shards() const;
  std::filesystem::path own_rows() const;
  std::filesystem::path shard_file(std::size_t index, const char* extension) const;

  std::filesystem::path folder_;
  std::filesystem::path state_;
  FolderJob job_;
  Shard shard_;
  std::optional<FileLock> in_use_;
  std::optional<FileLock> shard_in_use_;
};

}  // namespace badline::detail
