#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "normalize/text_rules.hpp"

namespace badline::detail {

struct ChosenReading {
  std::string text;
  std::size_t omitted_words = 0;  ///< Optional ones, which count as right.
};

/// A reference may offer sclite's alternatives, as in "{ harbour / harbor }", where "@" is no word
/// and a word in round brackets is optional. This gives the reading that is nearest to a normalized
/// hypothesis, or nothing if there are no alternatives.
std::optional<ChosenReading> nearest_reading(std::string_view reference,
                                             std::string_view hypothesis, const TextRules& rules);

}  // namespace badline::detail
