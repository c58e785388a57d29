#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/write_manifest.hpp"
#include "base/files.hpp"

namespace badline::detail {

/// Throws UsageError if writing `target`, or inside it, could replace one of these files.
void refuse_to_overwrite(const std::filesystem::path& target, std::span<const Clip> clips);

/// A folder of audio and its manifest, claimed for one job. Shards of that job may share it, and
/// nothing else may: old and new output are never mixed.
class OutputFolder {
 public:
  /// `job` holds whatever decides the output. Throws UsageError if the folder is in use, holds
  /// files that are not a run's, or, without `overwrite`, holds another job's.
  OutputFolder(std::filesystem::path folder, const Value& job, Shard shard, bool overwrite);

  static constexpr const char* audio_folder = "audio";
  static constexpr const char* manifest_name = "manifest.jsonl";

  /// Stores this shard's rows, each with its line end, and makes the manifest of all the shards
  /// that have finished here. Returns how many those are.
  std::size_t publish(std::span<const std::string> rows,
                      ManifestFormat also = ManifestFormat::nemo);

  /// Where the manifest's clips are listed again for Kaldi or Lhotse.
  static std::filesystem::path listing(const std::filesystem::path& folder, ManifestFormat format);
  static bool wrote_listing(const std::filesystem::path& folder, ManifestFormat format);

 private:
  void claim(const Value& job, bool overwrite);
  void remove_files(bool leftovers_only) const;
  void remove_manifests() const;
  void write_listing(ManifestFormat format) const;
  std::size_t merge_shards() const;
  std::filesystem::path shard_file(std::size_t index, const char* extension) const;

  std::filesystem::path folder_;
  std::filesystem::path state_;
  Shard shard_;
  std::optional<FileLock> in_use_;
  std::optional<FileLock> shard_in_use_;
};

}  // namespace badline::detail
