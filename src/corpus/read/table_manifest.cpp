#include <fnmatch.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "audio/column_option.hpp"
#include "base/fail.hpp"
#include "base/named_table.hpp"
#include "base/text.hpp"
#include "read/readers.hpp"
#include "read/table_layouts.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// How a table is read.
struct TableShape {
  TableHeader header;  ///< On line 0 if the table has none.
  const TableLayout* layout = nullptr;
};

std::string_view first_table_line(const ManifestFile& file) {
  const std::string_view text = trim(file.head());
  return text.substr(0, text.find_first_of("\r\n"));
}

TableHeader numbered_header(const ManifestFile& file) {
  const std::string_view line = first_table_line(file);
  std::size_t mark = line.find('\t');
  if (mark == line.npos) mark = line.find_first_of("|;,");
  TableHeader header{mark == line.npos ? '\t' : line[mark]};
  read_table(file.head(), header.delimiter, file.path(), [&](const TableRow& row) {
    header.row.cells.resize(row.cells.size());
    return false;
  });
  for (std::size_t i = 0; i < header.row.cells.size(); ++i) {
    header.row.cells[i] = fmt::format("column_{}", i + 1);
  }
  return header;
}

std::optional<TableShape> shape_of_table(const ManifestFile& file, const RowReader& rows) {
  if (rows.counts_columns()) return {{numbered_header(file)}};
  const fs::path path = file.path();
  const auto named = find_table_header(file.head(), [&](const TableRow& row) {
    return std::ranges::any_of(row.cells, [&](const auto& cell) { return rows.names_audio(cell); });
  });
  for (const TableLayout& layout : table_layouts) {
    if (::fnmatch(layout.files, path.filename().c_str(), 0) != 0) continue;
    const bool has_folder =
        fs::is_directory(fs::absolute(path).parent_path() / layout.folder_for(path));
    if (layout.delimiter) {
      const std::size_t cells = 1 + std::ranges::count(first_table_line(file), layout.delimiter);
      if (named || (!has_folder && rows.options().audio_root.empty()) ||
          cells > layout.columns.size() ||
          cells + layout.optional_columns < layout.columns.size()) {
        continue;
      }
      return {{{layout.delimiter, {0, layout.columns}}, &layout}};
    }
    const auto has_columns = [&](const TableRow& row) {
      return std::ranges::all_of(
          layout.columns, [&](auto& name) { return std::ranges::count(row.cells, name) > 0; });
    };
    const auto header =
        layout.audio.empty() || named ? named : find_table_header(file.head(), has_columns);
    if (header && has_folder && has_columns(header->row)) return {{*header, &layout}};
  }
  return named ? std::optional(TableShape{*named}) : std::nullopt;
}

std::string audio_by_pattern(const char* pattern, std::string_view id) {
  const std::string_view rest = id.substr(id.find('_') + 1);
  return fmt::format(fmt::runtime(pattern), fmt::arg("id", id),
                     fmt::arg("speaker", id.substr(0, id.find('_'))),
                     fmt::arg("book", rest.substr(0, rest.find('_'))));
}

/// Gives a row of a known layout the fields that it implies.
class LayoutFields {
 public:
  LayoutFields(const TableLayout& layout, const ManifestFile& file, const RowReader& rows)
      : layout_(layout), rows_(rows), pattern_(layout.audio.empty() ? nullptr : layout.audio[0]) {
    const fs::path& given = rows.options().audio_root;
    const fs::path table = file.path();
    const fs::path root = given.empty() ? table.parent_path() / layout.folder_for(table) : given;
    const std::string_view line = first_table_line(file);
    for (const char* pattern : layout.audio) {
      std::error_code absent;
      const std::string audio =
          audio_by_pattern(pattern, line.substr(0, line.find(layout.delimiter)));
      if (!fs::exists(root / audio, absent)) continue;
      pattern_ = pattern;
      break;
    }
  }

  void add_to(Value& row) const {
    for (auto& entry : row.map()) {
      for (const auto& [from, to] : layout_.renamed) {
        if (entry.first == from && !is_chosen(entry.first) && !row.find(to)) entry.first = to;
      }
    }
    if (!pattern_ || find_field(row, rows_.audio_names())) return;
    const std::string id = row.at("id").string();
    if (id.empty()) fail("the row has no id, which names its audio");
    row[audio_field.standard()] = audio_by_pattern(pattern_, id);
    if (std::string_view(pattern_).starts_with("{speaker}"))
      row["speaker"] = id.substr(0, id.find('_'));
  }

 private:
  bool is_chosen(const std::string& name) const {
    return (time_named(name) && rows_.chooses_offset()) ||
           std::ranges::any_of(rows_.options().columns, [&](auto& c) { return c.second == name; });
  }

  const TableLayout& layout_;
  const RowReader& rows_;
  const char* pattern_;
};

void read_unquoted_rows(std::string_view text, const TableLayout& layout, const std::string& origin,
                        std::size_t first_line,
                        const std::function<void(Value, std::size_t)>& visit) {
  for (const Line& line : nonblank_lines(text)) {
    if (line.text.find_first_not_of(layout.delimiter) == line.text.npos) continue;
    const std::size_t number = first_line + line.number - 1;
    const std::size_t cells = 1 + std::ranges::count(line.text, layout.delimiter);
    if (cells > layout.columns.size() || cells + layout.optional_columns < layout.columns.size()) {
      fail("{}:{}: {} cells, where this layout has: {}", origin, number, cells,
           join(layout.columns));
    }
    Value row = Value::Map();
    for (std::size_t i = 0, at = 0; i < cells; ++i) {
      const std::size_t end = line.text.find(layout.delimiter, at);
      const std::string_view cell = trim(line.text.substr(at, end - at));
      if (!cell.empty() || i + layout.optional_columns < layout.columns.size())
        row[layout.columns[i]] = cell;
      at = end + 1;
    }
    visit(std::move(row), number);
  }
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

fs::path TableLayout::folder_for(const fs::path& table) const {
  return fmt::format(fmt::runtime(folder), fmt::arg("stem", table.stem().string()));
}

bool has_table_header(const ManifestFile& file, const RowReader& rows) {
  return shape_of_table(file, rows).has_value();
}

bool is_corpus_table(const fs::path& path, const RowReader& rows) {
  const auto may_be = [&](const TableLayout& layout) {
    return layout.describes_folder && ::fnmatch(layout.files, path.filename().c_str(), 0) == 0 &&
           fs::is_directory(path.parent_path() / layout.folder_for(path));
  };
  if (std::ranges::none_of(table_layouts, may_be)) return false;
  const auto shape = shape_of_table(ManifestFile(path), rows);
  return shape && shape->layout && shape->layout->describes_folder;
}

std::vector<Clip> read_table_manifest(ManifestFile& file, const RowReader& rows) {
  const std::string& origin = file.path();
  const auto found = shape_of_table(file, rows);
  if (!found) {
    fail(
        "{}: this is neither JSON Lines nor a table whose header names its audio column. Pass "
        "{}, or call it one of: {}. Without a header, count the columns: {}",
        origin, column_option("audio", "NAME"), join(rows.audio_names().names),
        option("columns={'audio': '1', 'text': '2'}", "--column audio=1 --column text=2"));
  }
  const TableShape& shape = *found;
  const auto beside = fs::path(origin).replace_filename("clip_durations.tsv");
  const std::string listing = exists(beside) ? read_text(beside) : "";
  const auto durations = common_voice_durations(listing);
  std::optional<LayoutFields> implied;
  if (shape.layout) implied.emplace(*shape.layout, file, rows);
  const bool is_unquoted = shape.layout && shape.layout->delimiter;

  const auto read_block = [&](std::string_view text, std::size_t line, std::vector<Clip>& clips) {
    const auto read_row = [&](Value fields, std::size_t number) {
      at_line(origin, number, [&] {
        if (implied) implied->add_to(fields);
        if (const Value* name = fields.find("path"); name && !fields.find("duration")) {
          const auto known = durations.find(name->string());
          if (known != durations.end()) fields["duration"] = known->second;
        }
        clips.push_back(rows.clip(std::move(fields)));
        if (ascii_lower(clips.back().path) == "total")
          fail("this row of totals is no clip; remove it");
      });
    };
    if (is_unquoted) return read_unquoted_rows(text, *shape.layout, origin, line, read_row);
    read_table_rows(text, shape.header, origin, read_row, line);
  };
  auto clips = file.map_blocks<Clip>(shape.header.delimiter != '\t' && !is_unquoted, read_block);
  resolve_paths(clips, origin, rows.options(),
                shape.layout ? shape.layout->folder_for(origin) : "");
  return clips;
}

}  // namespace badline::detail
