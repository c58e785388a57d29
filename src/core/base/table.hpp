#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace badline::detail {

struct TableRow {
  std::size_t line = 0;
  std::vector<std::string> cells;
};

/// Shows `visit` each row of CSV or TSV text that is not blank, until it returns false. Cells are
/// trimmed. Quoting follows RFC 4180, but with tabs a quote is syntax only around a whole cell on
/// one line, because many TSV files (Common Voice's) have no quoting. Errors name `origin`.
/// The text may be a part of a file that starts at `first_line`.
void read_table(std::string_view text, char delimiter, std::string_view origin,
                const std::function<bool(TableRow&)>& visit, std::size_t first_line = 1);

}  // namespace badline::detail
