#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "badline/manifest.hpp"
#include "read/keyed_lines.hpp"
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
/// Gives a row with no `text` that of the file which its `text_filepath` names.
void add_text_of_filepath(Value& row, const std::filesystem::path& manifest);
/// With `among_files`, members that lie unpacked beside their archive are left out.
std::vector<Clip> read_webdataset(std::span<const std::filesystem::path> shards,
                                  const RowReader& rows, bool among_files = false);

bool is_lhotse_row(const Value& row, const RowReader& rows);
std::vector<Clip> read_lhotse(ManifestFile& file, const RowReader& rows);
/// Whether the file holds recordings or supervisions.
bool holds_half_of_lhotse_pair(const std::filesystem::path& path);
/// A recording's own fields in a row, which spare a writer from opening it.
inline constexpr const char* recording_samples_field = "recording_samples";
inline constexpr const char* recording_channels_field = "recording_channels";

bool has_table_header(const ManifestFile& file, const RowReader& rows);
/// Whether a well-known corpus lists the audio of its folder in this file.
bool is_corpus_table(const std::filesystem::path& path, const RowReader& rows);
std::vector<Clip> read_table_manifest(ManifestFile& file, const RowReader& rows);

/// Kaldi's `rir_list` and `noise_list`, as OpenSLR-28 has them. Their paths stay relative.
bool is_kaldi_list(const ManifestFile& file);
std::vector<Clip> read_kaldi_list(ManifestFile& file, const RowReader& rows);

/// A clip for each recording, or side of one, in a file of timed text.
std::vector<Clip> read_timed_clips(ManifestFile& file, std::string_view format,
                                   const RowReader& rows);

/// The file of cuts that labels a Lhotse Shar archive of recordings, or an empty path.
std::filesystem::path shar_cuts_of(const std::filesystem::path& archive);

inline constexpr std::size_t max_label_bytes = std::size_t{64} << 20;
/// Going by the name: .txt, .lab or timed text.
bool may_label_a_clip(std::string_view name);
/// Gives each clip the labels of those `files` that have its stem.
void label_from_files_beside(std::span<const std::filesystem::path> files,
                             std::span<Clip* const> clips, const RowReader& rows);
/// Gives a row the `text` of a file, unless it has one.
void add_text_file(std::string_view text, Value& row);

/// Gives a chapter's files the text and speaker of LibriSpeech's transcript.
void label_librispeech(const KeyedLines& lines, std::span<Clip> files, const RowReader& rows);

/// Makes relative paths absolute, all from one folder: `layout_folder` below the manifest's, the
/// manifest's own, or the working folder if all the audio is there and none is in the others.
void resolve_paths(std::span<Clip> clips, const std::filesystem::path& manifest,
                   const ReadOptions& options, const std::filesystem::path& layout_folder = {});

/// Names the clips that have no id, and throws UsageError, naming `origin`, if two share one.
void assign_ids(std::vector<Clip>& clips, const std::filesystem::path& origin);

}  // namespace badline::detail
