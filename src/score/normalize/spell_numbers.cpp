#include <algorithm>

#include "base/text.hpp"
#include "normalize/text_rules.hpp"
#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t most_spelled_digits = 15;
constexpr const char* ascii_digits = "0123456789";

/// A word such as "-$1,200.50" or "23rd", in its parts.
struct WrittenNumber {
  bool is_negative = false;
  char32_t sign = 0;
  std::string whole;
  std::string fraction;
  std::string ending;

  double size() const { return parse_number(whole + "." + fraction + "0").value_or(0); }
};

char32_t take_sign(std::string_view& text) {
  std::size_t next = 0;
  const char32_t sign = text.empty() ? 0 : next_character(text, next);
  if (sign != '%' && !is_currency_sign(sign)) return 0;
  text.remove_prefix(next);
  return sign;
}

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of(ascii_digits), text.size());
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, leading_digits(text));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<WrittenNumber> written_number(std::string_view word, NumberMarks marks) {
  WrittenNumber number{.is_negative = word.starts_with('-')};
  word.remove_prefix(number.is_negative);
  number.sign = take_sign(word);
  number.whole = take_digits(word);
  if (number.whole.empty()) return std::nullopt;
  if (word.starts_with(marks.thousands)) {
    if (number.whole.size() > 3) return std::nullopt;
    std::string_view group;
    while (word.starts_with(marks.thousands)) {
      word.remove_prefix(1);
      number.whole += group = take_digits(word);
      if (group.size() < 2 || group.size() > 3) return std::nullopt;  // India groups by two.
    }
    if (group.size() != 3) return std::nullopt;
  }
  if (word.starts_with(marks.decimal)) {
    word.remove_prefix(1);
    number.fraction = take_digits(word);
  }
  if (!number.sign) number.sign = take_sign(word);
  number.ending = word;
  if ((number.whole.size() > 1 && number.whole[0] == '0') ||
      number.whole.size() + number.fraction.size() > most_spelled_digits) {
    return std::nullopt;
  }
  return number;
}

std::string with_ascii_digits(std::string_view word) {
  std::string text;
  for (std::size_t next = 0; next < word.size();) {
    const char32_t character = next_character(word, next);
    const int value = digit_value(character);
    append_character(text, value < 0 ? character : '0' + value);
  }
  return text;
}

/// Each run of digits by itself, and digit by digit if it starts with a zero or is very long.
std::string spelled_runs(std::string_view word, const std::string& locale) {
  std::string text;
  while (!word.empty()) {
    const std::string_view digits = take_digits(word);
    const bool one_by_one = digits.starts_with('0') || digits.size() > most_spelled_digits;
    const std::size_t step = one_by_one ? 1 : digits.size();
    for (std::size_t i = 0; i < digits.size(); i += step) {
      text += ' ' + number_words(parse_number(digits.substr(i, step)).value_or(0), locale) + ' ';
    }
    if (!digits.empty()) continue;
    text += word.front();
    word.remove_prefix(1);
  }
  return text;
}

/// `scale` is a word such as "million" that follows the number.
std::string spelled_number(const WrittenNumber& number, const std::string& scale,
                           const std::string& locale) {
  const auto say = [&](double size) {
    return number_words(number.is_negative ? -size : size, locale);
  };
  const double size = number.size();
  if (!number.sign) return say(size);
  if (!scale.empty()) return with_name_of_sign(say(size) + ' ' + scale, 1e6, number.sign, locale);
  if (number.sign == '%' || number.fraction.size() != 2) {
    return with_name_of_sign(say(size), size, number.sign, locale);
  }
  const double whole = parse_number(number.whole).value_or(0);
  const double cents = parse_number(number.fraction).value_or(0);
  std::string main = with_name_of_sign(say(whole), whole, number.sign, locale);
  if (cents == 0) return main;
  const std::string rest = number_words(cents, locale);
  if (!locale.starts_with("en") || (number.sign != '$' && number.sign != U'€'))
    return main + ' ' + rest;
  if (whole == 0) return with_name_of_sign(say(cents), cents, U'¢', locale);
  return main + " and " + with_name_of_sign(rest, cents, U'¢', locale);
}

}  // namespace

void TextRules::spell_numbers(Words& words) const {
  Words spelled;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = with_ascii_digits(words[i].text);
    if (word.find_first_of(ascii_digits) == word.npos) {
      spelled.push_back(words[i]);
      continue;
    }
    const auto next = [&]() -> std::string_view {
      return i + 1 < words.size() && words[i].mark == 0 ? std::string_view(words[i + 1].text) : "";
    };
    while (marks_.thousands == ' ' && leading_digits(next()) == 3) {
      const std::string longer = (word + ' ').append(next());
      const auto joined = written_number(longer, marks_);
      if (!joined || !joined->ending.empty()) break;
      word = longer;
      ++i;
    }
    auto number = written_number(word, marks_);
    std::optional<std::string> text;
    if (number && number->ending.empty()) {
      std::string_view after = next();
      if (const char32_t sign = take_sign(after); sign && after.empty() && !number->sign) {
        number->sign = sign;
        ++i;
      }
      const bool is_scaled = number->sign && number->sign != '%' && locale_.starts_with("en") &&
                             (next() == "thousand" || next().ends_with("illion"));
      text = spelled_number(*number, is_scaled ? words[++i].text : "", locale_);
    } else if (number && !number->sign && !number->is_negative && number->fraction.empty()) {
      text = ordinal_words(std::stoll(number->whole), number->ending, locale_);
    }
    append_words(spelled, basic(text ? *text : spelled_runs(word, locale_)), words[i].mark);
  }
  words = std::move(spelled);
}

}  // namespace badline::detail
