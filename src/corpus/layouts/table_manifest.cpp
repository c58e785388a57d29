#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "base/named_table.hpp"
#include "base/text.hpp"
#include "corpus/layouts/keyed_lines.hpp"
#include "corpus/layouts/readers.hpp"

namespace badline::detail {
namespace {

std::optional<TableHeader> header_naming_audio(const ManifestFile& file, const RowReader& rows) {
  return find_table_header(file.head(), [&](const TableRow& row) {
    return std::ranges::any_of(row.cells, [&](const auto& cell) { return rows.names_audio(cell); });
  });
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
        origin, join(rows.audio_names()));
  }
  // Common Voice lists its clips' milliseconds apart, which spares decoding every MP3 file.
  const KeyedLines lengths(std::filesystem::path(origin).replace_filename("clip_durations.tsv"),
                           KeyedLines::Repeats::passed_over);

  const auto read_block = [&](std::string_view text, std::size_t line, std::vector<Clip>& clips) {
    RowPacker packer;
    const auto read_row = [&](Value fields, std::size_t number) {
      at_line(origin, number, [&] {
        if (const Value* name = fields.find("path"); name && !fields.find("duration")) {
          const auto known = lengths.find(name->string());
          const auto ms = known ? parse_number(known->value) : std::nullopt;
          if (ms) fields["duration"] = *ms / 1000;
        }
        clips.push_back(rows.clip(std::move(fields), packer));
        if (ascii_lower(clips.back().path) == "total")
          fail("this row of totals is no clip; remove it");
      });
    };
    read_table_rows(text, *header, origin, read_row, line);
  };
  return file.map_blocks<Clip>(header->delimiter != '\t', read_block);
}

}  // namespace badline::detail
