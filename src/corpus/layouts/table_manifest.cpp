#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "corpus/layouts/readers.hpp"

namespace badline::detail {
namespace {

struct TableHeader {
  char delimiter;
  TableRow row;
};

/// The header is the first row that names an audio column. That settles the delimiter too, and
/// passes over any title.
std::optional<TableHeader> find_table_header(std::string_view text, const RowReader& rows) {
  constexpr std::size_t last_header_line = 20;
  std::optional<TableHeader> best;
  for (const char delimiter : {',', '\t', ';', '|'}) {
    const auto consider = [&](const TableRow& row) {
      const bool names_audio = std::ranges::any_of(
          row.cells, [&](const std::string& cell) { return rows.names_audio(cell); });
      if (names_audio && (!best || row.cells.size() > best->row.cells.size())) {
        best = {delimiter, row};
      }
      return !names_audio && row.line < last_header_line;
    };
    try {
      read_table(text, delimiter, "", consider);
    } catch (const UsageError&) {
      continue;  // The quotes make no sense with this delimiter.
    }
  }
  return best;
}

std::vector<std::string> column_names(const TableHeader& header) {
  std::vector<std::string> names = header.row.cells;
  std::set<std::string> seen;
  for (const std::string& name : names) {
    if (!name.empty() && !seen.insert(name).second) fail("two columns are named '{}'", name);
  }
  while (names.back().empty()) names.pop_back();
  return names;
}

Value fields_of_cells(std::vector<std::string>& cells, const std::vector<std::string>& names) {
  while (cells.size() > names.size() && cells.back().empty()) cells.pop_back();
  if (cells.size() > names.size()) {
    fail("{} cells under {} columns; put quotes around a cell that holds the delimiter",
         cells.size(), names.size());
  }
  cells.resize(names.size());
  Value::Map fields;
  fields.reserve(names.size() + 4);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty() && cells[i].empty()) continue;
    fields.emplace_back(names[i].empty() ? fmt::format("column_{}", i + 1) : names[i],
                        std::move(cells[i]));
  }
  return fields;
}

/// Common Voice lists its clips' milliseconds apart, which spares decoding every MP3 file.
std::unordered_map<std::string, double> common_voice_durations(const ManifestFile& manifest) {
  std::unordered_map<std::string, double> durations_s;
  const auto path = std::filesystem::path(manifest.path()).replace_filename("clip_durations.tsv");
  if (std::error_code absent; !std::filesystem::exists(path, absent)) return durations_s;
  read_table(read_text(path), '\t', path.string(), [&](TableRow& row) {
    if (const auto ms = parse_number(row.cells.back())) durations_s[row.cells[0]] = *ms / 1000;
    return true;
  });
  return durations_s;
}

}  // namespace

bool has_table_header(const ManifestFile& file, const RowReader& rows) {
  return find_table_header(file.head(), rows).has_value();
}

std::vector<Clip> read_table_manifest(ManifestFile& file, const RowReader& rows) {
  const std::string& origin = file.path();
  const auto header = find_table_header(file.head(), rows);
  if (!header) {
    fail(
        "{}: this is neither JSON Lines nor a table whose header names its audio column. Pass "
        "--column audio=NAME, or call it one of: {}",
        origin, join(rows.audio_names()));
  }
  std::vector<std::string> names;
  at_line(origin, header->row.line, [&] { names = column_names(*header); });
  const auto durations_s = common_voice_durations(file);

  const auto read_block = [&](std::string_view text, std::size_t line, std::vector<Clip>& clips) {
    const auto read_row = [&](TableRow& row) {
      if (row.line <= header->row.line || row.cells == header->row.cells) return true;
      at_line(origin, row.line, [&] {
        Value fields = fields_of_cells(row.cells, names);
        if (const Value* name = fields.find("path"); name && !fields.find("duration")) {
          const auto known = durations_s.find(name->string());
          if (known != durations_s.end()) fields["duration"] = known->second;
        }
        clips.push_back(rows.clip(fields));
      });
      return true;
    };
    read_table(text, header->delimiter, origin, read_row, line);
  };
  return file.map_blocks<Clip>(header->delimiter != '\t', read_block);
}

}  // namespace badline::detail
