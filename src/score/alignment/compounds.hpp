#pragma once

#include <string>
#include <string_view>

namespace badline::detail {

/// The hypothesis with its compounds joined or split as the reference has them, wherever that
/// leaves the fewest errors. Both texts are normalized.
std::string with_compounds_of(std::string_view reference, std::string_view hypothesis);

}  // namespace badline::detail
