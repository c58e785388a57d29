#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "normalize/english.hpp"
#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

struct Numeral {
  std::int64_t value;
  bool ordinal;
};

std::optional<Numeral> numeral_of(std::string_view word) {
  static const auto numerals = [] {
    std::map<std::string_view, Numeral> table{{"oh", {0, false}}};
    const auto add = [&](std::string_view words, bool ordinal) {
      std::int64_t value = 0;
      for_each_word(words, [&](std::string_view name) {
        table[name] = {value, ordinal};
        value = value < 20     ? value + 1
                : value < 100  ? value + 10
                : value < 1000 ? 1000
                               : value * 1000;
      });
    };
    add("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy "
        "eighty ninety hundred thousand million billion trillion",
        false);
    add("zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
        "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth "
        "thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth "
        "thousandth millionth billionth trillionth",
        true);
    return table;
  }();
  const auto found = numerals.find(word);
  if (found == numerals.end()) return std::nullopt;
  return found->second;
}

/// One number, read a word at a time.
class SpokenNumber {
 public:
  /// Returns false if the word starts another number, as "eighty" does after "nineteen".
  bool take(std::int64_t value) {
    if (!started_) {
      (value < 1000 ? group_ : total_) = value;
      scale_ = value < 1000 ? scale_ : value;
      return started_ = true;
    }
    if (value == 0 || this->value() == 0) return false;
    if (value >= 1000) {
      if (group_ == 0 || value >= scale_) return false;
      total_ += std::exchange(group_, 0) * value;
      scale_ = value;
    } else if (value == 100) {
      if (group_ == 0 || group_ >= 100) return false;
      group_ *= value;
    } else {
      const std::int64_t last = group_ % 100;
      if (last != 0 && (value >= 10 || last < 20 || last % 10 != 0)) return false;
      group_ += value;
    }
    return true;
  }

  std::int64_t value() const { return total_ + group_; }
  std::string digits() const { return started_ ? std::to_string(value()) : ""; }

 private:
  bool started_ = false;
  std::int64_t total_ = 0;
  std::int64_t group_ = 0;
  std::int64_t scale_ = INT64_MAX;
};

std::string_view ordinal_suffix(std::int64_t value) {
  constexpr std::string_view suffixes[] = {"th", "st", "nd", "rd"};
  return value % 100 / 10 == 1 || value % 10 > 3 ? "th" : suffixes[value % 10];
}

/// The digits of the numerals from `next` on, which moves past them.
std::string read_digits(const Words& words, std::size_t& next) {
  std::string digits;
  SpokenNumber number;
  for (const std::size_t start = next; next < words.size(); ++next) {
    const std::string& word = words[next].text;
    if (const auto numeral = numeral_of(word)) {
      if (!number.take(numeral->value)) {
        digits += std::exchange(number, {}).digits();
        number.take(numeral->value);
      }
      if (numeral->ordinal) {
        ++next;
        return (digits + number.digits()) += ordinal_suffix(number.value());
      }
      continue;
    }
    if (next == start || next + 1 == words.size() || !numeral_of(words[next + 1].text)) break;
    if (word == "point") {
      digits += std::exchange(number, {}).digits() + '.';
    } else if (word != "and" || number.value() == 0 || number.value() % 100 != 0) {
      break;
    }
  }
  return digits + number.digits();
}

}  // namespace

void write_numbers_as_digits(Words& words) {
  Words written;
  for (std::size_t next = 0; next < words.size();) {
    std::string text = read_digits(words, next);
    if (text.empty()) text = words[next++].text;
    if (next < words.size() && text.find_first_not_of("0123456789.") == std::string::npos) {
      const std::string& unit = words[next].text;
      const std::size_t bare = text.size();
      if (unit == "percent") text += '%';
      if (unit == "dollar" || unit == "dollars") text.insert(0, "$");
      if (unit == "pound" || unit == "pounds") text.insert(0, "£");
      if (unit == "euro" || unit == "euros") text.insert(0, "€");
      next += text.size() != bare;
    }
    written.push_back({text == "1" ? "one" : text, words[next - 1].mark});
  }
  words = std::move(written);
}

}  // namespace badline::detail
