#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "corpus/readers.hpp"
#include "corpus/row.hpp"

namespace badline::detail {
namespace {

struct TableHeader {
  char delimiter;
  TableRow row;
};

/// The header is the first row that names an audio column. That settles the delimiter too, and
/// passes over any title.
std::optional<TableHeader> find_table_header(std::string_view text) {
  constexpr std::size_t last_header_line = 20;
  std::optional<TableHeader> best;
  for (const char delimiter : {',', '\t', ';', '|'}) {
    const auto consider = [&](const TableRow& row) {
      const bool names_audio = std::ranges::any_of(
          row.cells, [](const std::string& cell) { return audio_field.rank(cell) >= 0; });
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

}  // namespace

std::vector<Clip> read_table_manifest(const std::filesystem::path& path, std::string_view text) {
  const std::string origin = path.string();
  const auto header = find_table_header(text);
  if (!header) {
    fail(
        "{}: this is neither JSON Lines nor a table with a header. Name its audio column one of: "
        "{}",
        origin, join(audio_field.names));
  }
  std::vector<std::string> names = header->row.cells;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty() && std::ranges::count(names, names[i]) > 1) {
      fail("{}:{}: two columns are named '{}'", origin, header->row.line, names[i]);
    }
  }
  while (names.back().empty()) names.pop_back();

  const RowReader reader(path);
  std::vector<Clip> clips;
  read_table(text, header->delimiter, origin, [&](TableRow& row) {
    if (row.line <= header->row.line || row.cells == header->row.cells) return true;
    while (row.cells.size() > names.size() && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > names.size()) {
      fail("{}:{}: {} cells under {} columns; put quotes around a cell that holds the delimiter",
           origin, row.line, row.cells.size(), names.size());
    }
    row.cells.resize(names.size());
    Value::Map fields;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() && row.cells[i].empty()) continue;
      fields.emplace_back(names[i].empty() ? fmt::format("column_{}", i + 1) : names[i],
                          std::move(row.cells[i]));
    }
    clips.push_back(reader.clip(std::move(fields), row.line));
    return true;
  });
  return clips;
}

}  // namespace badline::detail
