#pragma once

#include <string>
#include <string_view>

#include "badline/value.hpp"

// Reports get forwarded, so what they name loses its folders and a command its arguments. Applying
// one of these twice changes nothing more.
namespace badline::detail {

/// For a recognizer, or a report in a comparison.
std::string shareable_name(std::string_view name);

/// For an id or a field's value. One that is an absolute path still differs from every other.
std::string shareable_label(std::string_view label);

/// For settings, such as a recipe: every absolute path in them becomes its last part.
void drop_folders(Value& settings);

}  // namespace badline::detail
