#include "normalize/unicode.hpp"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/rbnf.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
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

/// Formatters are slow to make and not for sharing, so each thread keeps its last.
const icu::RuleBasedNumberFormat& speller_for(const std::string& locale) {
  thread_local std::string last_locale;
  thread_local std::unique_ptr<icu::RuleBasedNumberFormat> speller;
  if (!speller || locale != last_locale) {
    UErrorCode status = U_ZERO_ERROR;
    auto made = std::make_unique<icu::RuleBasedNumberFormat>(icu::URBNF_SPELLOUT,
                                                             icu::Locale(locale.c_str()), status);
    check_icu(status);
    speller = std::move(made);
    last_locale = locale;
  }
  return *speller;
}

CharacterClass look_up_class(char32_t character) {
  constexpr std::u32string_view read_aloud = U"%&@+=°‰٪";
  // With Catalan's middle dot, and Hebrew's geresh and gershayim.
  constexpr std::u32string_view apostrophes = U"'’‘`·׳״";
  const auto code = static_cast<UChar32>(character);
  const std::uint32_t category = U_GET_GC_MASK(code);
  if (category & U_GC_ND_MASK) return CharacterClass::digit;
  if (category & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK | U_GC_SC_MASK | U_GC_CN_MASK) ||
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

std::string strip_accents(std::string_view text) {
  icu::UnicodeString wide = to_utf16(text);
  put_in_form(wide, icu::Normalizer2::getNFDInstance);
  icu::UnicodeString bare;
  for (std::int32_t i = 0; i < wide.length(); i = wide.moveIndex32(i, 1)) {
    if (u_charType(wide.char32At(i)) != U_NON_SPACING_MARK) bare.append(wide.char32At(i));
  }
  return to_utf8(bare);
}

bool has_number_words(const std::string& locale) {
  if (locale.empty()) return false;
  // For a language that it lacks, ICU answers in English, in digits or in the system's language.
  UErrorCode status = U_ZERO_ERROR;
  const std::string found = speller_for(locale).getLocale(ULOC_VALID_LOCALE, status).getLanguage();
  check_icu(status);
  return found == icu::Locale(locale.c_str()).getLanguage() && number_words(2, locale) != "2";
}

std::string number_words(long long number, const std::string& locale) {
  icu::UnicodeString words;
  speller_for(locale).format(static_cast<std::int64_t>(number), words);
  return to_utf8(words);
}

std::string icu_version() { return U_ICU_VERSION; }

}  // namespace badline::detail
