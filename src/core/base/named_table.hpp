#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "badline/value.hpp"
#include "base/table.hpp"

namespace badline::detail {

struct TableHeader {
  char delimiter;
  TableRow row;
};

/// The first row that `is_header` accepts. That settles the delimiter too, and passes over any
/// title.
std::optional<TableHeader> find_table_header(std::string_view text,
                                             const std::function<bool(const TableRow&)>& is_header);

/// Shows `visit` each row below the header, as a map from the columns' names.
void read_table_rows(std::string_view text, const TableHeader& header, std::string_view origin,
                     const std::function<void(Value fields, std::size_t line)>& visit,
                     std::size_t first_line = 1);

}  // namespace badline::detail
