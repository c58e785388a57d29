#include <algorithm>

#include "read/keyed_lines.hpp"
#include "read/readers.hpp"

namespace badline::detail {

bool is_kaldi_list(const ManifestFile& file) {
  const std::string_view text = trim(file.head());
  return text.starts_with("--rir-id") || text.starts_with("--noise-id");
}

std::vector<Clip> read_kaldi_list(ManifestFile& file, const RowReader& rows) {
  // OpenSLR-28's paths lead from above the corpus down through the list's own folder.
  const std::filesystem::path folder = std::filesystem::canonical(file.path()).parent_path();
  const std::string own = "/" + folder.filename().string() + "/";
  const auto clip_of = [&](std::string_view rest) {
    Value row = Value::Map();
    while (rest.starts_with("--")) {
      std::string name(take_word(rest).substr(2));
      std::ranges::replace(name, '-', '_');
      row[name] = take_word(rest);
    }
    const std::size_t place = rows.options().audio_root.empty() ? rest.rfind(own) : rest.npos;
    const bool leads_here = place != rest.npos && !rest.starts_with('/') && !rest.ends_with('|');
    row[audio_field.standard()] = leads_here ? rest.substr(place + own.size()) : rest;
    return rows.clip(std::move(row));
  };
  return file.map_blocks<Clip>(false, [&](std::string_view text, std::size_t first, auto& clips) {
    for (const Line& line : nonblank_lines(text)) {
      at_line(file.path(), first + line.number - 1,
              [&] { clips.push_back(clip_of(trim(line.text))); });
    }
  });
}

}  // namespace badline::detail
