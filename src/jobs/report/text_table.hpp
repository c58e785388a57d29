#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "badline/report.hpp"

namespace badline::detail {

/// Cells of plain text. Each format escapes them, so users' text stays text.
struct TextTable {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
  /// How many columns on the left are labels. The others are numbers.
  std::size_t labels = 1;
  std::string note;
  /// If not empty, a heading above each column's own. Neighbours that are equal share it.
  std::vector<std::string> spans;
  /// The cells that stand out, by row and column.
  std::set<std::pair<std::size_t, std::size_t>> marked;

  /// Each heading of `spans` once, with the number of columns under it.
  std::vector<std::pair<std::string, std::size_t>> span_widths() const;
};

/// With a space for each control character.
std::string on_one_line(std::string_view text);

std::string format_tables(std::span<const TextTable> tables, TableFormat format);

}  // namespace badline::detail
