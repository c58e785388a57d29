#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "badline/manifest.hpp"
#include "read/manifest_file.hpp"
#include "read/row.hpp"

// One function per corpus layout. Each gives absolute paths, and leaves `id` empty where the layout
// has none. Faults throw UsageError with the file and line.
namespace badline::detail {

/// Any layout that is a folder.
std::vector<Clip> read_folder(const std::filesystem::path& folder, const RowReader& rows);
/// Whether `file` is there, and reading `folder` would take clips from it.
bool describes_folder(const std::filesystem::path& file, const std::filesystem::path& folder);
/// Any layout that is a text file.
std::vector<Clip> read_manifest(const std::filesystem::path& path, const RowReader& rows);

std::vector<Clip> read_kaldi(const std::filesystem::path& folder, const RowReader& rows);
std::vector<Clip> read_nemo(ManifestFile& file, const RowReader& rows);
std::vector<Clip> read_webdataset(std::span<const std::filesystem::path> shards,
                                  const RowReader& rows);

bool is_lhotse_row(const Value& row, const RowReader& rows);
std::vector<Clip> read_lhotse(ManifestFile& file, const RowReader& rows);
/// Whether the file holds recordings or supervisions.
bool holds_half_of_lhotse_pair(const std::filesystem::path& path);
/// A recording's own fields in a row, which spare a writer from opening it.
inline constexpr const char* recording_samples_field = "recording_samples";
inline constexpr const char* recording_channels_field = "recording_channels";

bool has_table_header(const ManifestFile& file, const RowReader& rows);
std::vector<Clip> read_table_manifest(ManifestFile& file, const RowReader& rows);

/// Gives a chapter's files the text and speaker of LibriSpeech's `transcript`.
void label_librispeech(const std::filesystem::path& transcript, std::span<Clip> files,
                       const RowReader& rows);

/// Makes relative paths absolute. They start at the manifest's folder, unless the audio is not
/// there and is in `clips/` beside it, in the working folder, or one of three folders above.
void resolve_paths(std::span<Clip> clips, const std::filesystem::path& manifest,
                   const ReadOptions& options);

/// Names the clips that have no id, and throws UsageError, naming `origin`, if two share one.
void assign_ids(std::vector<Clip>& clips, const std::filesystem::path& origin);

}  // namespace badline::detail
