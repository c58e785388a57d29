#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/manifest.hpp"
#include "corpus/layouts/packed_row.hpp"

namespace badline::detail {

/// Whether two names differ only in ASCII letter case, or in a space or hyphen for an underscore.
bool same_field_name(std::string_view a, std::string_view b);

/// The names that manifests give to a field. The first is NeMo's, and ours.
struct FieldNames {
  std::vector<std::string> names;

  const std::string& standard() const { return names.front(); }
  /// The name's place in the list, else -1.
  int rank(std::string_view name) const;
};

inline const FieldNames audio_field = {{"audio_filepath", "audio_path", "audio_file", "audio",
                                        "wav", "wav_path", "wav_filename", "path", "file_path",
                                        "filepath", "file", "file_name", "filename"}};
inline const FieldNames text_field = {{"text", "sentence", "transcript", "transcription"}};
inline const FieldNames speaker_field = {{"speaker", "speaker_id", "spk_id", "client_id"}};

/// The field that names a row's audio channel. It is NeMo's; `channel` often means a publisher.
inline constexpr const char* channel_field = "channel_selector";

/// Makes clips of one corpus's rows, on any number of threads. Relative paths stay as they are.
class RowReader {
 public:
  explicit RowReader(const ReadOptions& options);

  const ReadOptions& options() const { return options_; }
  /// The names that the audio column may have.
  const std::vector<std::string>& audio_names() const { return fields_[audio].known.names; }
  bool names_audio(std::string_view column) const { return fields_[audio].rank(column) >= 0; }
  bool names_start(std::string_view column) const {
    return fields_[offset].rank(column) >= 0 || fields_[start].rank(column) >= 0;
  }

  /// `json` is `row` as text, if the caller has that. Throws UsageError with the cause alone.
  Clip clip(Value& row, std::string_view json = {}) const;
  /// The same for rows that mostly have the same fields.
  Clip clip(Value row, RowPacker& packer) const;
  /// Throws UsageError at what only all the rows show: a missing column, or unclear times.
  void check(std::span<const Clip> clips, const std::filesystem::path& origin) const;

  /// Set by a layout that has applied ReadOptions::channel itself.
  mutable bool channel_is_chosen = false;

 private:
  enum FieldIndex { audio, id, text, speaker, offset, duration, end, channel, start, field_count };

  struct Field {
    std::string option;    ///< Its name in ReadOptions::columns.
    std::string standard;  ///< Its name in a clip's row.
    FieldNames known;
    bool chosen = false;
    /// A bit for the length of each name, which rules out most of a row's keys at once.
    std::bitset<64> sizes;

    int rank(std::string_view name) const {
      return sizes[name.size() % 64] ? known.rank(name) : -1;
    }
  };

  class Row;
  static void note(std::atomic<bool>& fact);
  Clip read_fields(Row& row) const;
  void read_audio(Row& row, Clip& clip) const;
  void read_times(Row& row, Clip& clip, bool is_nemo) const;

  ReadOptions options_;
  std::array<Field, field_count> fields_;
  mutable std::array<std::atomic<bool>, field_count> seen_{};
  mutable std::atomic<bool> took_start_ = false;
  mutable std::atomic<bool> ignored_start_ = false;
};

}  // namespace badline::detail
