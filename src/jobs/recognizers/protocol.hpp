#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "badline/value.hpp"

// What a command recognizer prints. Faults throw RecognizerError.
namespace badline::detail {

/// The answer to request `id`, or nothing for a line that is no answer, such as a library's log.
std::optional<Value> parse_answer(std::string_view line, std::size_t id);

std::string transcript_in(const Value& answer);

}  // namespace badline::detail
