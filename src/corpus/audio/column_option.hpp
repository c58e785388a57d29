#pragma once

#include <string>
#include <string_view>

#include "base/fail.hpp"

namespace badline::detail {

/// The option that reads `field` from `column`, as the caller writes it, for a message.
inline std::string column_option(std::string_view field, std::string_view column = "") {
  return option(fmt::format("columns={{'{}': '{}'}}", field, column),
                fmt::format("--column {}={}", field, column));
}

}  // namespace badline::detail
