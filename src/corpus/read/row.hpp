#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/manifest.hpp"
#include "base/fields.hpp"
#include "read/row_times.hpp"

namespace badline::detail {

/// Whether NeMo's `_skipme` leaves the row out.
bool is_skipped_row(const Value& row);

/// Makes clips of one corpus's rows, on any number of threads. Relative paths stay as they are.
class RowReader {
 public:
  explicit RowReader(const ReadOptions& options);

  const ReadOptions& options() const { return options_; }
  /// The names that the audio column may have.
  const FieldNames& audio_names() const { return audio_.names; }
  bool names_audio(std::string_view column) const { return audio_.names.rank(column) >= 0; }
  bool names_start(std::string_view column) const;
  /// Whether the audio column is given by its position, so that a table has no header.
  bool counts_columns() const { return counts_columns_; }
  bool chooses_offset() const { return offset_.chosen; }
  bool wants_text() const { return !text_.names.names.empty(); }

  /// Throws UsageError with the cause alone. A row whose times count samples gives a clip that has
  /// only its path until `finish`.
  Clip clip(Value row, std::optional<int> sample_rate = {}) const;
  /// Settles, once paths are absolute, what only all the rows or their audio show. Throws
  /// UsageError at a missing column, and where it is unclear which audio the rows mean.
  void finish(std::span<Clip> clips, const std::filesystem::path& origin) const;

  /// Set by a layout that states every time and channel, and has applied the options for channels.
  mutable std::atomic<bool> layout_is_exact = false;

 private:
  /// A field, and where this corpus has it.
  struct Column {
    std::string option;  ///< Its name in ReadOptions::columns.
    FieldNames names;
    std::string standard = names.standard();
    bool chosen = false;
    mutable std::atomic<bool> seen = false;

    Value* take(Value& row) const;
    std::string label(Value& row) const;
    void set_seconds(Value& row, std::optional<double> seconds) const;
  };

  static auto columns_of(auto& self) {
    return std::array{&self.audio_,  &self.id_,       &self.text_, &self.speaker_,
                      &self.offset_, &self.duration_, &self.end_,  &self.channel_};
  }

  void read_audio(Value& row, Clip& clip) const;
  void read_channel(Value& row, Clip& clip) const;
  void check_sharing(std::span<Clip* const> sharing, const std::filesystem::path& origin) const;

  ReadOptions options_;
  Column audio_{"audio", audio_field};
  Column id_{"id", id_field};
  Column text_{"text", text_field};
  Column speaker_{"speaker", speaker_field};
  Column offset_{"offset", {{"offset"}}};
  Column duration_{"duration", {{"duration"}}};
  Column end_{"end", {{"end"}}};
  Column channel_{"channel", channel_field};
  TimeColumns time_columns_;
  bool counts_columns_ = false;
  mutable std::atomic<bool> took_start_ = false;
  mutable std::atomic<bool> ignored_start_ = false;
};

/// The part of its audio that one row means, for a caller that has the audio and no other rows.
/// Audio that is as long as the row says, or too short for its times, has been cut already.
Segment part_meant_by(const Value& row, std::size_t frames, int sample_rate);
/// The same for a row whose audio is the file at `path`, where an offset always cuts.
Audio load_row(const std::string& path, Value row);

}  // namespace badline::detail
