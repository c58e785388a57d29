#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "badline/manifest.hpp"

namespace badline {

enum class ManifestFormat {
  nemo,    ///< JSON Lines with every field, gzipped if the name ends in .gz.
  kaldi,   ///< A folder.
  lhotse,  ///< Cuts as JSON Lines, gzipped likewise.
};

/// From "nemo", "kaldi" or "lhotse". Throws UsageError at any other.
ManifestFormat manifest_format_named(std::string_view name);

struct WriteOptions {
  ManifestFormat format = ManifestFormat::nemo;
  /// The manifest that the clips came from, so that it is never written over.
  std::filesystem::path input;
  int threads = 0;  ///< 0 for all cores.
};

/// Writes a manifest that appears whole or not at all. Audio is opened only for lengths and rates
/// that the format needs and the rows lack; where Kaldi's or Lhotse's cannot be had, AudioError.
void write_manifest(std::span<const Clip> clips, const std::filesystem::path& path,
                    const WriteOptions& options = {});

/// Throws the UsageError that `write_manifest` would for this path, before a long job starts.
void check_manifest_path(const std::filesystem::path& path, const WriteOptions& options);

}  // namespace badline
