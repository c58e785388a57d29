#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "normalize/english.hpp"
#include "normalize/unicode.hpp"

// Numbers are kept as their digits throughout, so that none is too long.
namespace badline::detail {
namespace {

struct NumberWord {
  enum Kind { none, zero, unit, tens, scale, sign, currency, percent, link };
  Kind kind = none;
  std::string text;    ///< Its digits, or its sign.
  std::string ending;  ///< Of an ordinal or a plural, which ends the number.

  bool is(Kind wanted) const { return kind == wanted && ending.empty(); }
  bool is_small() const { return is(zero) || is(unit) || is(tens); }
};

auto make_number_words() {
  using enum NumberWord::Kind;
  std::map<std::string, NumberWord, std::less<>> table;
  const auto add = [&](std::string_view words, NumberWord::Kind kind, const char* text) {
    for_each_word(words, [&](auto word) { table[std::string(word)] = {kind, text}; });
  };
  const auto add_forms = [&](const std::string& word, NumberWord::Kind kind,
                             const std::string& digits) {
    const std::string stem = kind == tens ? word.substr(0, word.size() - 1) + "ie" : word;
    table[word] = {kind, digits};
    table[stem + (word == "six" ? "es" : "s")] = {kind, digits, "s"};
    // This spells "nineth", and so leaves "ninth" a word.
    table[stem + (word == "eight" ? "h" : "th")] = {kind, digits, "th"};
  };
  int count = 0;
  for_each_word(
      "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
      "sixteen seventeen eighteen nineteen",
      [&](auto word) { add_forms(std::string(word), unit, std::to_string(++count)); });
  for (const char* word : {"oneth", "twoth", "threeth", "fiveth", "twelveth"}) table.erase(word);
  table.insert({{"zeroth", {unit, "0", "th"}},
                {"first", {unit, "1", "st"}},
                {"second", {unit, "2", "nd"}},
                {"third", {unit, "3", "rd"}},
                {"fifth", {unit, "5", "th"}},
                {"twelfth", {unit, "12", "th"}}});
  count = 10;
  for_each_word("twenty thirty forty fifty sixty seventy eighty ninety", [&](auto word) {
    add_forms(std::string(word), tens, std::to_string(count += 10));
  });
  add_forms("hundred", scale, "100");
  std::string power = "1";
  for_each_word(
      "thousand million billion trillion quadrillion quintillion sextillion septillion octillion "
      "nonillion decillion",
      [&](auto word) { add_forms(std::string(word), scale, power += "000"); });
  add("o oh zero", zero, "0");
  add("minus negative", sign, "-");
  add("plus positive", sign, "+");
  add("dollar dollars", currency, "$");
  add("pound pounds", currency, "£");
  add("euro euros", currency, "€");
  add("cent cents", currency, "¢");
  add("per percent", percent, "%");
  add("and double triple point", link, "");
  return table;
}

const NumberWord& number_word(std::string_view word) {
  static const auto table = make_number_words();
  static const NumberWord other;
  const auto found = table.find(word);
  return found == table.end() ? other : found->second;
}

/// Digits, with at most one point between them.
bool is_written_number(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789.") == word.npos &&
         std::ranges::count(word, '.') < 2 && word.front() != '.' && word.back() != '.';
}

/// A decimal times ten to the power of `zeros`, if that is whole.
std::optional<std::string> whole_times(std::string digits, std::size_t zeros) {
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (digits.empty() || digits.find_first_not_of("0123456789") != digits.npos ||
      digits.find_first_not_of('0', point + zeros) != digits.npos) {
    return std::nullopt;
  }
  digits.resize(point + zeros, '0');
  return digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

std::string sum_of_digits(std::string a, std::string b) {
  const std::size_t size = std::max(a.size(), b.size()) + 1;
  a.insert(0, size - a.size(), '0');
  b.insert(0, size - b.size(), '0');
  int carry = 0;
  for (std::size_t i = size; i-- > 0; carry /= 10) {
    carry += (a[i] - '0') + (b[i] - '0');
    a[i] = static_cast<char>('0' + carry % 10);
  }
  return whole_times(a, 0).value_or(a);
}

/// Takes words one by one, and holds the number that is being said.
class NumberWriter {
 public:
  /// Returns true if it used `next` as well.
  bool take(std::string_view previous, std::string_view word, std::string_view next) {
    using enum NumberWord::Kind;
    const NumberWord& known = number_word(word);
    const bool number_follows = number_word(next).kind != none || is_written_number(next);
    if (known.kind == none) {
      take_written(word);
    } else if (known.kind == zero) {
      spell("0");
    } else if (known.kind == unit || known.kind == tens || known.kind == scale) {
      known.kind == scale ? multiply(known) : add(known, number_word(previous));
      if (!known.ending.empty()) write(digits_ + known.ending);
    } else if (known.kind == sign && number_follows) {
      finish();
      sign_ = known.text;
    } else if (known.kind == currency && !digits_.empty()) {
      sign_ = known.text;
      finish();
    } else if (known.kind == percent && !digits_.empty() && (word != "per" || next == "cent")) {
      write(digits_ + '%');
      return word == "per";
    } else if (known.kind == link && number_follows) {
      return take_link(number_word(previous), word, next);
    } else {
      write_word(word);
    }
    return false;
  }

  void finish() {
    if (!digits_.empty()) write(digits_);
  }

  std::string text;

 private:
  void write(std::string_view word) {
    text.append(text.empty() ? "" : " ").append(std::exchange(sign_, "")) += word;
    digits_.clear();
  }

  void write_word(std::string_view word) {
    finish();
    write(word);
  }

  void spell(std::string_view more) {
    if (is_sum_ && digits_ == "0") digits_.clear();
    digits_ += more;
    is_sum_ = false;
  }

  void start_sum(std::string digits) {
    digits_ = std::move(digits);
    is_sum_ = true;
  }

  void take_written(std::string_view word) {
    std::string_view bare = word;
    for (const std::string_view sign : {"$", "£", "€", "¢"}) {
      if (word.starts_with(sign)) bare.remove_prefix(sign.size());
    }
    if (!is_written_number(bare)) return write_word(word);
    if (digits_.ends_with('.')) return spell(word);
    finish();
    if (bare != word) sign_ = word.substr(0, word.size() - bare.size());
    const auto whole = whole_times(std::string(bare), 0);
    digits_ = whole.value_or(std::string(bare));
    is_sum_ = whole.has_value();
  }

  /// A word below a hundred fills the zeros that a sum ends in. Otherwise it is written after it.
  void add(const NumberWord& word, const NumberWord& previous) {
    if (digits_.empty()) return start_sum(word.text);
    const std::size_t size = word.text.size();
    const bool fits = digits_.find_first_not_of(
                          '0', digits_.size() - std::min(size, digits_.size())) == digits_.npos;
    if (is_sum_ && fits && !(word.kind == NumberWord::unit && previous.is(NumberWord::unit))) {
      return start_sum(sum_of_digits(digits_, word.text));
    }
    if (!is_sum_ && size == 1 && previous.is(NumberWord::tens)) digits_.pop_back();
    digits_ += word.text;
    is_sum_ = false;
  }

  /// A scale multiplies the last three digits of a sum, and the whole of any other number.
  void multiply(const NumberWord& word) {
    if (!digits_.empty() && is_sum_) {
      const std::size_t cut = digits_.size() - std::min<std::size_t>(3, digits_.size());
      return start_sum(
          sum_of_digits(digits_.substr(0, cut) + "000", digits_.substr(cut) + word.text.substr(1)));
    }
    const auto product = whole_times(digits_, word.text.size() - 1);
    if (!product) finish();
    start_sum(product.value_or(word.text));
  }

  bool take_link(const NumberWord& previous, std::string_view word, std::string_view next) {
    const NumberWord& following = number_word(next);
    if (word == "point") {
      if (following.is_small() || is_written_number(next)) spell(".");
    } else if (word != "and" && following.is_small() && following.kind != NumberWord::tens) {
      spell(following.text + following.text + (word == "triple" ? following.text : ""));
      return true;
    } else if (word != "and" || !previous.is(NumberWord::scale)) {
      write_word(word);
    }
    return false;
  }

  std::string digits_;
  bool is_sum_ = false;  ///< As "two hundred" is, and "nineteen eighty" is not.
  std::string sign_;
};

/// After a number, "and a half" is "point five". After nothing, it is lost.
std::vector<std::string_view> words_with_halves(std::string_view text) {
  std::vector<std::string_view> words;
  std::size_t settled = 0;
  for_each_word(text, [&](std::string_view word) {
    words.push_back(word);
    const std::size_t size = words.size();
    if (size < settled + 3 || word != "half" || words[size - 2] != "a" || words[size - 3] != "and")
      return;
    if (size == settled + 3) return words.resize(settled);
    const NumberWord& before = number_word(words[size - 4]);
    if (before.is_small() || before.is(NumberWord::scale)) {
      words.resize(size - 3);
      words.insert(words.end(), {"point", "five"});
    }
    settled = words.size();
  });
  return words;
}

}  // namespace

std::string numbers_as_digits(std::string_view text) {
  const std::vector<std::string_view> words = words_with_halves(text);
  NumberWriter writer;
  for (std::size_t i = 0; i < words.size(); ++i) {
    i += writer.take(i > 0 ? words[i - 1] : "", words[i], i + 1 < words.size() ? words[i + 1] : "");
  }
  writer.finish();
  return std::move(writer.text);
}

}  // namespace badline::detail
