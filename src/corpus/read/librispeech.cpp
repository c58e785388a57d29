#include <algorithm>

#include "read/keyed_lines.hpp"
#include "read/readers.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// From SPEAKERS.TXT, three folders above a chapter, whose lines start "14   | F |".
std::string librispeech_gender(const fs::path& chapter, const std::string& speaker) {
  const fs::path list = chapter / "../../../SPEAKERS.TXT";
  if (std::error_code unknown; !fs::is_regular_file(list, unknown)) return "";
  const std::string text = read_file(list);
  const std::size_t line = text.find("\n" + speaker + " ");
  const std::size_t mark = text.find_first_of("FM\n", line + 1);
  if (line == std::string::npos || mark == std::string::npos) return "";
  return ascii_lower(trim(text.substr(mark, 1)));
}

}  // namespace

void label_librispeech(const KeyedLines& lines, std::span<Clip> files, const RowReader& rows) {
  const fs::path transcript = lines.path();
  const std::string name = transcript.filename().stem().stem();  // SPEAKER-CHAPTER
  const std::string speaker = name.substr(0, name.find('-'));
  const std::string gender = librispeech_gender(transcript.parent_path(), speaker);
  for (Clip& file : files) {
    const auto said = lines.find(fs::path(file.path).stem().string());
    if (!said) continue;
    Value row = Value::Map{{"audio_filepath", file.path},
                           {"text", said->value},
                           {"speaker", speaker},
                           {"chapter", name.substr(name.find('-') + 1)}};
    if (!gender.empty()) row["gender"] = gender;
    at_line(lines.path(), said->line, [&] { file = rows.clip(std::move(row)); });
  }
}

}  // namespace badline::detail
