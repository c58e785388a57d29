#pragma once

#include <unicode/utf8.h>

#include <cstddef>
#include <string>
#include <string_view>

// Everything that scoring asks of ICU.
namespace badline::detail {

bool is_ascii(std::string_view text);

/// The character at `next`, which moves past it. Bytes that are not UTF-8 give U+FFFD.
inline char32_t next_character(std::string_view text, std::size_t& next) {
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(text.data(), next, text.size(), character);
  return character;
}

/// The character that ends at `end`, which is not 0.
char32_t character_before(std::string_view text, std::size_t end);

/// Calls `visit` with each word of a text that has one space between words.
template <class Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && text[end] != ' ') ++end;
    visit(text.substr(start, end - start));
    start = end + 1;
  }
}

void append_character(std::string& text, char32_t character);

/// With U+FFFD in place of bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

/// Columns on a terminal.
std::size_t display_width(std::string_view text);

enum class CharacterClass : char {
  letter,  ///< Also signs that are read aloud, such as % and $.
  digit,
  combining,
  unspaced,  ///< A letter of a script that has no spaces between words, such as Han or Thai.
  space,
  apostrophe,  ///< Part of a word when it stands between letters.
  terminal,    ///< Punctuation that ends a clause or a sentence.
  other,       ///< Any other punctuation or symbol.
};

CharacterClass class_of(char32_t character);

/// A letter, a number or an underscore.
bool is_word_character(char32_t character);
bool is_currency_sign(char32_t character);
bool has_unspaced_letter(std::string_view text);

/// The value of a decimal digit of any script, or -1.
int digit_value(char32_t character);

/// ICU's name for a BCP 47 code. Throws UsageError if the code is not that of a language.
std::string locale_for(const std::string& language);

/// NFKC and lower case, without invisible formatting characters. ASCII capitals may be left, where
/// every language lowers them alike.
std::string fold_text(std::string_view text, const std::string& locale);

std::string lower_case(std::string_view text);
/// NFC.
std::string composed(std::string_view text);
/// With one space for each run of any white space, and none at the ends.
std::string single_spaced(std::string_view text);
/// NFKD without accents, and with a space for each symbol or mark that is not among `kept`.
std::string bare_letters(std::string_view text, std::u32string_view kept);

std::string icu_version();

}  // namespace badline::detail
