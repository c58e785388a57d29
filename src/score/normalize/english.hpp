#pragma once

#include <string>
#include <string_view>

#include "normalize/text_rules.hpp"

// The main effects of the English normalizer that Radford et al. describe in appendix C of the
// Whisper paper (arXiv 2212.04356).
namespace badline::detail {

/// Without what stands in round, square or angle brackets.
std::string without_asides(std::string_view text);

std::string without_thousands_commas(std::string_view word);

/// Drops hesitations and accents, expands contractions and titles, and writes numbers as digits.
void apply_english_rules(Words& words);

/// "twenty first" to "21st", "nineteen eighty four" to "1984", "five dollars" to "$5".
void write_numbers_as_digits(Words& words);

}  // namespace badline::detail
