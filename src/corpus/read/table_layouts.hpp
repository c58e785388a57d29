// The tables that well-known corpora ship, as data.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace badline::detail {

struct TableLayout {
  const char* files = "*";  ///< A shell pattern for the file's name.
  /// Of a table with no header and no quoting. Otherwise 0.
  char delimiter = 0;
  /// The names of such a table's columns, or those that a header must have.
  std::vector<std::string> columns;
  std::size_t optional_columns = 0;
  /// Where paths start, below the table's folder. {stem} is the table's own.
  const char* folder = "";
  /// For rows that name no audio: the first of these that the first row has. {id} is the row's,
  /// and {speaker} and {book} are its first two parts.
  std::vector<const char*> audio;
  std::vector<std::pair<const char*, const char*>> renamed;
  /// Whether a folder that holds the table is read through it.
  bool describes_folder = true;

  std::filesystem::path folder_for(const std::filesystem::path& table) const;
};

inline const std::vector<TableLayout> table_layouts = {
    // LJSpeech
    {.files = "metadata.csv",
     .delimiter = '|',
     .columns = {"id", "transcription", "text"},
     .optional_columns = 1,
     .folder = "wavs",
     .audio = {"{id}.wav"}},
    // FLEURS
    {.files = "*.tsv",
     .delimiter = '\t',
     .columns = {"sentence_id", "file_name", "raw_transcription", "text", "characters",
                 "num_samples", "gender"},
     .folder = "audio/{stem}"},
    // Multilingual LibriSpeech
    {.files = "transcripts.txt",
     .delimiter = '\t',
     .columns = {"id", "text"},
     .folder = "audio",
     .audio = {"{speaker}/{book}/{id}.flac", "{speaker}/{book}/{id}.opus"}},
    // VoxPopuli
    {.files = "asr_*.tsv",
     .columns = {"id", "raw_text", "normalized_text"},
     .audio = {"{id:.4}/{id}.ogg"},
     .renamed = {{"normalized_text", "text"}}},
    // Common Voice
    {.columns = {"path", "sentence"}, .folder = "clips", .describes_folder = false},
    // SpeechBrain
    {.columns = {"ID", "duration", "wav", "start", "stop"},
     .renamed = {{"start", "offset_samples"}, {"stop", "end_samples"}},
     .describes_folder = false}};

}  // namespace badline::detail
