#pragma once

#include <string>
#include <string_view>

// The English normalizer of the Whisper paper (Radford et al., arXiv 2212.04356, appendix C). Its
// point is figures that compare with published ones, so its quirks are kept.
namespace badline::detail {

/// Words with one space between them.
std::string whisper_english(std::string_view text);

/// "twenty first" to "21st", "nineteen eighty four" to "1984", "five dollars" to "$5". Both texts
/// have one space between words.
std::string numbers_as_digits(std::string_view text);

}  // namespace badline::detail
