#pragma once

#include <cstddef>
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
};

std::string format_tables(std::span<const TextTable> tables, TableFormat format);

}  // namespace badline::detail
