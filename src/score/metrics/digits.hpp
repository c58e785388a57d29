#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace badline::detail {

/// The digit strings of a normalized text, with neighbouring groups joined. `digit_words`, if
/// given, are the words for 0 to 9, which count in a sequence of three digits or more.
std::vector<std::string> digit_sequences(std::string_view text,
                                         const std::vector<std::string>& digit_words);

/// How many of the reference's sequences the hypothesis lacks, keeping their order.
std::size_t missed_sequences(const std::vector<std::string>& reference,
                             const std::vector<std::string>& hypothesis);

}  // namespace badline::detail
