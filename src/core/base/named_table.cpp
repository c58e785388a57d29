#include "base/named_table.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace badline::detail {

std::optional<TableHeader> find_table_header(
    std::string_view text, const std::function<bool(const TableRow&)>& is_header) {
  constexpr std::size_t last_header_line = 20;
  std::optional<TableHeader> best;
  for (const char delimiter : {',', '\t', ';', '|'}) {
    const auto consider = [&](const TableRow& row) {
      const bool found = is_header(row);
      if (found && (!best || row.cells.size() > best->row.cells.size())) best = {delimiter, row};
      return !found && row.line < last_header_line;
    };
    try {
      read_table(text, delimiter, "", consider);
    } catch (const UsageError&) {
      continue;  // The quotes make no sense with this delimiter.
    }
  }
  return best;
}

void read_table_rows(std::string_view text, const TableHeader& header, std::string_view origin,
                     const std::function<void(Value fields, std::size_t line)>& visit,
                     std::size_t first_line) {
  std::vector<std::string> names = header.row.cells;
  for (const std::string& name : names) {
    if (!name.empty() && std::ranges::count(names, name) > 1) {
      fail("{}:{}: two columns are named '{}'", origin, header.row.line, name);
    }
  }
  while (names.back().empty()) names.pop_back();

  const auto visit_cells = [&](TableRow& row) {
    if (row.line <= header.row.line || row.cells == header.row.cells) return true;
    while (row.cells.size() > names.size() && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > names.size()) {
      fail("{}:{}: {} cells under {} columns; {}", origin, row.line, row.cells.size(), names.size(),
           header.delimiter == '\t' ? "a cell cannot hold a tab"
                                    : "put quotes around a cell that holds the delimiter");
    }
    row.cells.resize(names.size());
    Value::Map fields;
    fields.reserve(names.size() + 4);  // Readers add a few.
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() && row.cells[i].empty()) continue;
      fields.emplace_back(names[i].empty() ? fmt::format("column_{}", i + 1) : names[i],
                          std::move(row.cells[i]));
    }
    visit(std::move(fields), row.line);
    return true;
  };
  read_table(text, header.delimiter, origin, visit_cells, first_line);
}

}  // namespace badline::detail
