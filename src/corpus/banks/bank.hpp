#pragma once

#include <string_view>

namespace badline::detail {

/// Whether `named_banks` takes this as a name.
bool is_bank_name(std::string_view text);

}  // namespace badline::detail
