#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "badline/error.hpp"

namespace badline::detail {

template <class Exception = UsageError, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Exception(fmt::format(format, std::forward<Args>(args)...));
}

std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// The end of a message about an unknown word: "did you mean 'x'? Known: x, y, z".
std::string suggest(std::string_view word, const std::vector<std::string>& known);

/// The system's words for the current `errno`.
std::string system_reason();

}  // namespace badline::detail
