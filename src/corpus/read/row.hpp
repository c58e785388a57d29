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

namespace badline::detail {

/// Makes clips of one corpus's rows, on any number of threads. Relative paths stay as they are.
class RowReader {
 public:
  explicit RowReader(const ReadOptions& options);

  const ReadOptions& options() const { return options_; }
  /// The names that the audio column may have.
  const FieldNames& audio_names() const { return audio_.names; }
  bool names_audio(std::string_view column) const { return audio_.names.rank(column) >= 0; }
  bool names_start(std::string_view column) const {
    return offset_.names.rank(column) >= 0 || start_field.rank(column) >= 0;
  }

  /// Throws UsageError with the cause alone.
  Clip clip(Value row) const;
  /// Throws UsageError at what only all the rows show: a missing column, or unclear times.
  void check(std::span<const Clip> clips, const std::filesystem::path& origin) const;

  /// Set by a layout that has applied ReadOptions::channel itself.
  mutable bool channel_is_chosen = false;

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
    std::optional<double> seconds(Value& row) const;
  };

  static auto columns_of(auto& self) {
    return std::array{&self.audio_,  &self.id_,       &self.text_, &self.speaker_,
                      &self.offset_, &self.duration_, &self.end_,  &self.channel_};
  }

  void read_audio(Value& row, Clip& clip) const;
  void read_times(Value& row, Clip& clip, bool is_nemo) const;

  ReadOptions options_;
  Column audio_{"audio", audio_field};
  Column id_{"id", id_field};
  Column text_{"text", text_field};
  Column speaker_{"speaker", speaker_field};
  Column offset_{"offset", offset_field};
  Column duration_{"duration", duration_field};
  Column end_{"end", end_field};
  Column channel_{"channel", channel_field};
  mutable std::atomic<bool> took_start_ = false;
  mutable std::atomic<bool> ignored_start_ = false;
};

}  // namespace badline::detail
