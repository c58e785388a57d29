#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace badline::detail {

std::string ascii_lower(std::string_view text);

/// Without the spaces, tabs and line ends around it.
std::string_view trim(std::string_view text);

/// The finite number that the whole text spells, whatever the locale.
std::optional<double> parse_number(std::string_view text);

struct Line {
  std::size_t number;  ///< From 1.
  std::string_view text;
};

/// The lines that hold more than white space, without their LF, CRLF or CR.
std::vector<Line> nonblank_lines(std::string_view text);

}  // namespace badline::detail
