#pragma once

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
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

/// The end of a message about an unknown word: "did you mean 'x'? Known: x, y, z", or with no word
/// that is close, "known: x, y, z".
std::string suggest(std::string_view word, const std::vector<std::string>& known);
/// The one that `suggest` would offer, or null.
const std::string* near_name(std::string_view word, const std::vector<std::string>& known);

/// The system's words for the current `errno`.
std::string system_reason();

/// Throws IoError, with the reason of the current `errno`.
[[noreturn]] void fail_to_write(const std::string& path);
/// Throws UsageError if `error`, by default `errno`, says that the path is wrong, and else IoError.
[[noreturn]] void fail_to_read(const std::string& path, int error = errno);

/// An option as the caller writes it, for a message: "audio_root=", or in the command
/// "--audio-root". Give `flag` where the two differ by more than that.
std::string option(std::string_view keyword, std::string_view flag = {});
inline std::atomic<bool> options_are_flags = false;

}  // namespace badline::detail
