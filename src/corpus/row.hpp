#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "badline/manifest.hpp"

namespace badline::detail {

/// The names that manifests give to the fields that badline reads. The first is NeMo's, and ours.
struct FieldNames {
  std::vector<std::string> names;

  const std::string& standard() const { return names.front(); }
  /// The name's place in the list, in any letter case and with spaces for underscores; else -1.
  int rank(std::string_view name) const;
};

inline const FieldNames audio_field = {{"audio_filepath", "audio_path", "audio", "wav", "wav_path",
                                        "wav_filename", "path", "file_path", "filepath", "file",
                                        "file_name", "filename"}};
inline const FieldNames id_field = {{"id"}};
inline const FieldNames text_field = {{"text", "sentence", "transcript", "transcription"}};
inline const FieldNames speaker_field = {{"speaker", "speaker_id", "spk_id", "client_id"}};
inline const FieldNames offset_field = {{"offset"}};
inline const FieldNames duration_field = {{"duration"}};

/// Makes clips of one manifest's rows.
class RowReader {
 public:
  explicit RowReader(const std::filesystem::path& manifest);

  /// `json` is `row` as text, if the caller has that. Throws UsageError with the line.
  Clip clip(Value row, std::size_t line, std::string_view json = {}) const;

 private:
  Clip interpret(Value& row, std::string_view json) const;

  std::string manifest_;
  std::string folder_;
};

}  // namespace badline::detail
