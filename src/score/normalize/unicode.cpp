#include "normalize/unicode.hpp"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>

#include "base/fail.hpp"

namespace badline::detail {
namespace {

void check_icu(UErrorCode status) {
  if (U_FAILURE(status)) fail<Error>("ICU failed: {}", u_errorName(status));
}

icu::UnicodeString to_utf16(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

std::string to_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

void put_in_form(icu::UnicodeString& text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(status);
  check_icu(status);
  if (normalizer->spanQuickCheckYes(text, status) < text.length()) {
    text = normalizer->normalize(text, status);
  }
  check_icu(status);
}

bool is_of_unspaced_script(UChar32 code) {
  if (u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT) return true;
  constexpr UScriptCode scripts[] = {USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_YI};
  return std::ranges::any_of(scripts, [&](auto script) { return uscript_hasScript(code, script); });
}

CharacterClass look_up_class(char32_t character) {
  constexpr std::u32string_view read_aloud = U"%&@+=°‰٪";
  // With Catalan's middle dot, and Hebrew's geresh and gershayim.
  constexpr std::u32string_view apostrophes = U"'’‘`·׳״";
  const auto code = static_cast<UChar32>(character);
  const std::uint32_t category = U_GET_GC_MASK(code);
  if (category & U_GC_ND_MASK) return CharacterClass::digit;
  if (category & U_GC_M_MASK) return CharacterClass::combining;
  if (category & (U_GC_L_MASK | U_GC_NL_MASK) && is_of_unspaced_script(code)) {
    return CharacterClass::unspaced;
  }
  if (category & (U_GC_L_MASK | U_GC_N_MASK | U_GC_SC_MASK | U_GC_CN_MASK) ||
      read_aloud.find(character) != std::u32string_view::npos) {
    return CharacterClass::letter;
  }
  if (u_isUWhiteSpace(code) || category & U_GC_CC_MASK || character == U'\u200B') {
    return CharacterClass::space;
  }
  if (apostrophes.find(character) != std::u32string_view::npos) return CharacterClass::apostrophe;
  return u_hasBinaryProperty(code, UCHAR_TERMINAL_PUNCTUATION) ? CharacterClass::terminal
                                                               : CharacterClass::other;
}

std::string fold_with_icu(std::string_view text, const std::string& locale) {
  icu::UnicodeString wide;
  for (std::size_t next = 0; next < text.size();) {
    const auto character = static_cast<UChar32>(next_character(text, next));
    // An acute accent typed as an apostrophe would become a space and a mark, and the modifier
    // letter is what Ukrainian writes for it.
    if (character == u'´' || character == u'ʼ') {
      wide.append(u'\'');
    } else if (character < 0xAD || character == 0x200B ||
               !u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) {
      wide.append(character);
    }
  }
  put_in_form(wide, icu::Normalizer2::getNFKCInstance);
  wide.toLower(icu::Locale(locale.c_str()));
  // Outside Turkish, İ lowers to i and a second dot. NFKC splits the Thai and Lao vowel AM.
  wide.findAndReplace(u"i\u0307", u"i");
  wide.findAndReplace(u"\u0E4D\u0E32", u"\u0E33");
  wide.findAndReplace(u"\u0ECD\u0EB2", u"\u0EB3");
  put_in_form(wide, icu::Normalizer2::getNFCInstance);
  return to_utf8(wide);
}

constexpr unsigned class_bits = 7;
constexpr unsigned folded_bit = 8;     ///< fold_text need not look at it.
constexpr unsigned combines_bit = 16;  ///< Two such marks in a row may change places.
constexpr unsigned known_bit = 32;

unsigned look_up_traits(char32_t character) {
  // What depends on the language or the next character, and what stands for bytes that are not
  // UTF-8.
  constexpr std::u32string_view special = U"Iʼ\u0E4D\u0ECD\uFFFD";
  const auto code = static_cast<UChar32>(character);
  const bool folded =
      special.find(character) == std::u32string_view::npos &&
      (character < 0x80 || (u_getIntPropertyValue(code, UCHAR_NFKC_QUICK_CHECK) == UNORM_YES &&
                            !u_hasBinaryProperty(code, UCHAR_CHANGES_WHEN_LOWERCASED) &&
                            !u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)));
  return known_bit | static_cast<unsigned>(look_up_class(character)) | (folded ? folded_bit : 0) |
         (u_getCombiningClass(code) != 0 ? combines_bit : 0);
}

/// Remembered for the basic plane. Threads that race store the same byte.
inline unsigned traits_of(char32_t character) {
  static std::atomic<std::uint8_t> remembered[0x10000];
  if (character >= std::size(remembered)) return look_up_traits(character);
  unsigned traits = remembered[character].load(std::memory_order_relaxed);
  if (traits == 0)
    remembered[character].store(traits = look_up_traits(character), std::memory_order_relaxed);
  return traits;
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

void append_character(std::string& text, char32_t character) {
  char bytes[U8_MAX_LENGTH];
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(bytes, size);
}

std::string valid_utf8(std::string_view text) { return to_utf8(to_utf16(text)); }

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t next = 0; next < text.size();) {
    const auto character = static_cast<UChar32>(next_character(text, next));
    if (U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) continue;
    const int kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

CharacterClass class_of(char32_t character) {
  return static_cast<CharacterClass>(traits_of(character) & class_bits);
}

int digit_value(char32_t character) {
  const bool is_digit = class_of(character) == CharacterClass::digit;
  return is_digit ? u_charDigitValue(static_cast<UChar32>(character)) : -1;
}

std::string locale_for(const std::string& language) {
  if (language.empty()) return "";
  const icu::Locale locale = icu::Locale::createCanonical(language.c_str());
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale aliased = locale;
  aliased.canonicalize(status);
  const std::string_view code = aliased.getLanguage();
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  // Three-letter codes number thousands, and ICU knows only some.
  if (U_FAILURE(status) || !std::ranges::all_of(code, is_letter) ||
      (code.size() != 3 && *aliased.getISO3Language() == '\0')) {
    fail("language is '{}'; give a BCP 47 code such as en, hu or pt-BR", language);
  }
  return aliased.getBaseName();
}

std::string fold_text(std::string_view text, const std::string& locale) {
  // Most words are folded already, and are spared the trip through UTF-16.
  std::string folded;
  std::size_t copied = 0;
  unsigned previous = 0;
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t at = next;
    const unsigned traits = traits_of(next_character(text, next));
    const bool may_reorder = traits & std::exchange(previous, traits) & combines_bit;
    if (traits & folded_bit && !may_reorder) continue;
    const std::size_t start = text.rfind(' ', at) + 1;
    next = std::min(text.find(' ', at), text.size());
    folded += text.substr(copied, start - copied);
    folded += fold_with_icu(text.substr(start, next - start), locale);
    copied = next;
  }
  return folded += text.substr(copied);
}

char32_t character_before(std::string_view text, std::size_t end) {
  while (--end > 0 && U8_IS_TRAIL(text[end])) continue;
  return next_character(text, end);
}

bool is_word_character(char32_t character) {
  return character == '_' ||
         (U_GET_GC_MASK(static_cast<UChar32>(character)) & (U_GC_L_MASK | U_GC_N_MASK)) != 0;
}

bool is_currency_sign(char32_t character) {
  return u_charType(static_cast<UChar32>(character)) == U_CURRENCY_SYMBOL;
}

bool has_unspaced_letter(std::string_view text) {
  for (std::size_t next = 0; next < text.size();) {
    if (class_of(next_character(text, next)) == CharacterClass::unspaced) return true;
  }
  return false;
}

std::string lower_case(std::string_view text) {
  return to_utf8(to_utf16(text).toLower(icu::Locale::getRoot()));
}

std::string composed(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  icu::UnicodeString wide = to_utf16(text);
  put_in_form(wide, icu::Normalizer2::getNFCInstance);
  return to_utf8(wide);
}

std::string single_spaced(std::string_view text) {
  std::string made;
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    if (!u_isUWhiteSpace(static_cast<UChar32>(next_character(text, next)))) {
      made += text.substr(start, next - start);
    } else if (!made.empty() && made.back() != ' ') {
      made += ' ';
    }
  }
  if (made.ends_with(' ')) made.pop_back();
  return made;
}

std::string bare_letters(std::string_view text, std::u32string_view kept) {
  // Letters that do not come apart into a plain one and an accent.
  constexpr std::u32string_view solid = U"æœßþðđłø";
  constexpr const char* plain[] = {"ae", "oe", "ss", "th", "d", "d", "l", "o"};
  icu::UnicodeString wide = to_utf16(text);
  put_in_form(wide, icu::Normalizer2::getNFKDInstance);
  std::string bare;
  for (std::int32_t i = 0; i < wide.length(); i = wide.moveIndex32(i, 1)) {
    const UChar32 code = wide.char32At(i);
    const std::uint32_t category = U_GET_GC_MASK(code);
    if (const std::size_t place = solid.find(code); place != solid.npos) {
      bare += plain[place];
    } else if (!(category & (U_GC_M_MASK | U_GC_S_MASK | U_GC_P_MASK)) ||
               kept.find(code) != kept.npos) {
      append_character(bare, code);
    } else if (category != U_GC_MN_MASK) {
      bare += ' ';
    }
  }
  return bare;
}

std::string icu_version() { return U_ICU_VERSION; }

}  // namespace badline::detail
