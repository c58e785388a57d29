#include "normalize/number_words.hpp"

#include <unicode/dcfmtsym.h>
#include <unicode/numberformatter.h>
#include <unicode/rbnf.h>

#include <map>
#include <memory>

#include "base/fail.hpp"
#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

std::string utf8_of(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

/// Formatters are slow to make and not for sharing, so each thread keeps its own.
const icu::RuleBasedNumberFormat& number_rules(icu::URBNFRuleSetTag kind,
                                               const std::string& locale) {
  thread_local std::map<std::pair<int, std::string>, std::unique_ptr<icu::RuleBasedNumberFormat>>
      kept;
  auto& rules = kept[{kind, locale}];
  if (!rules) {
    UErrorCode status = U_ZERO_ERROR;
    auto made =
        std::make_unique<icu::RuleBasedNumberFormat>(kind, icu::Locale(locale.c_str()), status);
    if (U_FAILURE(status)) fail<Error>("ICU failed: {}", u_errorName(status));
    rules = std::move(made);
  }
  return *rules;
}

/// Empty if there is no such set of rules.
std::string by_rule_set(const icu::RuleBasedNumberFormat& rules, const std::string& set,
                        std::int64_t number) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString text;
  icu::FieldPosition unused;
  rules.format(number, icu::UnicodeString::fromUTF8(set), text, unused, status);
  return U_SUCCESS(status) ? utf8_of(text) : "";
}

struct SignName {
  std::string_view language;
  char32_t sign;
  const char* one;
  const char* many;
};

// ICU names these with their country, as in "US dollars", which speakers leave out.
// clang-format off
constexpr SignName sign_names[] = {
    {"en", U'$', "dollar", "dollars"}, {"en", U'£', "pound", "pounds"},
    {"en", U'¢', "cent", "cents"},     {"en", U'₹', "rupee", "rupees"},
    {"de", U'$', "dollar", "dollar"},  {"de", U'£', "pfund", "pfund"},
    {"es", U'$', "dólar", "dólares"},  {"es", U'£', "libra", "libras"},
    {"fr", U'$', "dollar", "dollars"}, {"fr", U'£', "livre", "livres"},
    {"hu", U'$', "dollár", "dollár"},  {"hu", U'£', "font", "font"},
    {"ka", U'$', "დოლარი", "დოლარი"},  {"ka", U'₾', "ლარი", "ლარი"}};
// clang-format on

}  // namespace

bool has_number_words(const std::string& locale) {
  if (locale.empty()) return false;
  // For a language that it lacks, ICU answers in English, in digits or in the system's language.
  UErrorCode status = U_ZERO_ERROR;
  const std::string found =
      number_rules(icu::URBNF_SPELLOUT, locale).getLocale(ULOC_VALID_LOCALE, status).getLanguage();
  return found == icu::Locale(locale.c_str()).getLanguage() && number_words(2, locale) != "2";
}

std::string number_words(double number, const std::string& locale) {
  icu::UnicodeString words;
  return utf8_of(number_rules(icu::URBNF_SPELLOUT, locale).format(number, words));
}

std::optional<std::string> ordinal_words(long long number, std::string_view ending,
                                         const std::string& locale) {
  for (const std::string gender : {"", "-masculine", "-feminine"}) {
    const std::string written = fold_text(
        by_rule_set(number_rules(icu::URBNF_ORDINAL, locale), "%digits-ordinal" + gender, number),
        locale);
    if (written.substr(written.find_last_of("0123456789.") + 1) != ending) continue;
    std::string words = by_rule_set(number_rules(icu::URBNF_SPELLOUT, locale),
                                    "%spellout-ordinal" + gender, number);
    if (!words.empty()) return words;
  }
  return std::nullopt;
}

std::string with_name_of_sign(const std::string& words, double number, char32_t sign,
                              const std::string& locale) {
  for (const SignName& name : sign_names) {
    if (name.sign != sign || name.language != locale.substr(0, locale.find('_'))) continue;
    return words + ' ' + (number == 1 ? name.one : name.many);
  }
  if (sign == '%' || sign == U'€') {
    UErrorCode status = U_ZERO_ERROR;
    const icu::MeasureUnit unit = sign == '%' ? icu::MeasureUnit::getPercent()
                                              : icu::MeasureUnit(icu::CurrencyUnit(u"EUR", status));
    const auto formatted = icu::number::NumberFormatter::withLocale(locale.c_str())
                               .unit(unit)
                               .unitWidth(UNUM_UNIT_WIDTH_FULL_NAME)
                               .precision(icu::number::Precision::unlimited())
                               .symbols(icu::DecimalFormatSymbols(icu::Locale::getRoot(), status))
                               .formatDouble(number, status);
    std::string text = utf8_of(formatted.toString(status));
    const std::size_t first = text.find_first_of("0123456789");
    if (first != text.npos) {
      return text.replace(first, text.find_last_of("0123456789") + 1 - first, ' ' + words + ' ');
    }
  }
  std::string text = words + ' ';
  append_character(text, sign);
  return text;
}

NumberMarks number_marks(const std::string& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::DecimalFormatSymbols symbols(icu::Locale((locale + "@numbers=latn").c_str()), status);
  const auto mark = [&](auto which) {
    const std::string text = utf8_of(symbols.getSymbol(which));
    return text == "." || text == "," ? text[0] : ' ';
  };
  return {mark(icu::DecimalFormatSymbols::kGroupingSeparatorSymbol),
          mark(icu::DecimalFormatSymbols::kDecimalSeparatorSymbol)};
}

}  // namespace badline::detail
