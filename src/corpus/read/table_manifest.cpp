#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/named_table.hpp"
#include "base/text.hpp"
#include "read/readers.hpp"

namespace badline::detail {
namespace {

std::optional<TableHeader> header_naming_audio(const ManifestFile& file, const RowReader& rows) {
  return find_table_header(file.head(), [&](const TableRow& row) {
    return std::ranges::any_of(row.cells, [&](const auto& cell) { return rows.names_audio(cell); });
  });
}

/// Common Voice lists its clips' milliseconds apart, which spares decoding every MP3 file.
std::unordered_map<std::string_view, double> common_voice_durations(std::string_view listing) {
  const std::vector<Line> lines = nonblank_lines(listing);
  std::unordered_map<std::string_view, double> durations(lines.size());
  for (const Line& line : lines) {
    const std::size_t tab = line.text.find('\t');
    const auto ms = parse_number(trim(line.text.substr(tab + 1)));
    if (ms) durations[line.text.substr(0, tab)] = *ms / 1000;
  }
  return durations;
}

}  // namespace

bool has_table_header(const ManifestFile& file, const RowReader& rows) {
  return header_naming_audio(file, rows).has_value();
}

std::vector<Clip> read_table_manifest(ManifestFile& file, const RowReader& rows) {
  const std::string& origin = file.path();
  const auto header = header_naming_audio(file, rows);
  if (!header) {
    fail(
        "{}: this is neither JSON Lines nor a table whose header names its audio column. Pass "
        "--column audio=NAME, or call it one of: {}",
        origin, join(rows.audio_names().names));
  }
  const auto beside = std::filesystem::path(origin).replace_filename("clip_durations.tsv");
  const std::string listing = exists(beside) ? read_text(beside) : "";
  const auto durations = common_voice_durations(listing);

  const auto read_block = [&](std::string_view text, std::size_t line, std::vector<Clip>& clips) {
    const auto read_row = [&](Value fields, std::size_t number) {
      at_line(origin, number, [&] {
        if (const Value* name = fields.find("path"); name && !fields.find("duration")) {
          const auto known = durations.find(name->string());
          if (known != durations.end()) fields["duration"] = known->second;
        }
        clips.push_back(rows.clip(std::move(fields)));
        if (ascii_lower(clips.back().path) == "total")
          fail("this row of totals is no clip; remove it");
      });
    };
    read_table_rows(text, *header, origin, read_row, line);
  };
  return file.map_blocks<Clip>(header->delimiter != '\t', read_block);
}

}  // namespace badline::detail
