// What a row's fields are called and how one is found, for manifests and transcripts alike.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "badline/value.hpp"

namespace badline::detail {

/// Whether two names differ only in ASCII letter case, or in a space or hyphen for an underscore.
bool same_field_name(std::string_view a, std::string_view b);

/// The names that a field goes by, best first. The first is NeMo's, and the one that is written.
struct FieldNames {
  std::vector<std::string> names;

  const std::string& standard() const { return names.front(); }
  /// The name's place in the list, else -1.
  int rank(std::string_view name) const;
};

inline const FieldNames audio_field = {
    {"audio_filepath", "audio_path", "audio_file", "audio", "wav", "wav_path", "wav_filename",
     "path", "file_path", "filepath", "file", "file_name", "filename", "audio_filename"}};
/// Not `utterance`, which is as often the text.
inline const FieldNames id_field = {{"id", "utt_id", "utterance_id", "utt", "uttid", "key"}};
inline const FieldNames text_field = {{"text", "sentence", "transcript", "transcription", "wrd"}};
inline const FieldNames speaker_field = {{"speaker", "speaker_id", "spk_id", "client_id"}};
/// Not `channel`, which often means a publisher.
inline const FieldNames channel_field = {{"channel_selector"}};

/// A row's field under this very name, or else under the same name spelled another way, or null.
const Value* find_field(const Value& row, std::string_view name);
/// The same for the best of a field's names that the row has.
const Value* find_field(const Value& row, const FieldNames& field);

/// A field's text or number as text. Nothing if it is absent or of another kind.
std::optional<std::string> label_of(const Value* field);

/// What a transcript has between two speakers. It is never a word.
inline constexpr std::string_view speaker_change = "<sc>";
/// The place of the next one, in any letter case, or `npos`.
std::size_t find_speaker_change(std::string_view text, std::size_t from = 0);

}  // namespace badline::detail
