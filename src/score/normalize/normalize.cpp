#include "badline/normalize.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/fields.hpp"
#include "normalize/english.hpp"
#include "normalize/text_rules.hpp"
#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

const std::array<CharacterClass, 128>& ascii_classes() {
  static const auto classes = [] {
    std::array<CharacterClass, 128> table{};
    for (char32_t character = 0; character < table.size(); ++character) {
      table[character] = class_of(character);
    }
    return table;
  }();
  return classes;
}

/// Adds the words and marks of folded text. ASCII capitals are lowered on the way, which spares
/// plain ASCII the trip through ICU.
void add_folded(std::string_view text, Normalized& out) {
  using enum CharacterClass;
  const auto& ascii = ascii_classes();
  const auto classify = [&](char32_t code) { return code < 128 ? ascii[code] : class_of(code); };
  std::size_t size = out.text.size();
  out.text.resize(size + text.size() + 1);
  char* const bytes = out.text.data();
  CharacterClass previous = space;
  bool in_quotes = false;
  bool has_digits = false;
  for (std::size_t next = 0; next < text.size();) {
    std::size_t start = next;
    const char32_t character = next_character(text, next);
    const CharacterClass kind = classify(character);
    if (kind == letter || kind == digit) {
      if (previous == space && out.words++ > 0) bytes[size++] = ' ';
      bytes[size++] = character - 'A' < 26 ? character - 'A' + 'a' : text[start];
      while (++start < next) bytes[size++] = text[start];
      previous = kind;
      has_digits |= kind == digit;
      continue;
    }
    if (kind == space) {
      previous = space;
      continue;
    }
    std::size_t peek = next;
    const CharacterClass following =
        next < text.size() ? classify(next_character(text, peek)) : space;
    if (kind == apostrophe) {
      // At a word's end, as in "boys'" or "po'", it is spelling unless it closes a quotation.
      const bool ends_word =
          previous == letter && !in_quotes && (character == '\'' || character == U'’');
      if (previous != space && (following == letter || ends_word)) {
        bytes[size++] = '\'';
        previous = following == letter ? previous : space;
        continue;
      }
      in_quotes = previous == space && (following == letter || following == digit);
    }
    const bool in_number = previous == digit && following == digit;
    if (in_number && (character == '.' || character == ',' || character == ':')) {
      bytes[size++] = static_cast<char>(character);
      continue;
    }
    if (kind == terminal) out.add_mark(character);
    previous = space;
  }
  out.text.resize(size);
  out.has_digits |= has_digits;
}

void add_verbatim(std::string_view unit, Normalized& out) {
  std::string word;
  for (std::size_t next = 0; next <= unit.size();) {
    const char32_t character = next < unit.size() ? next_character(unit, next) : (++next, U' ');
    if (class_of(character) != CharacterClass::space) {
      append_character(word, character);
    } else if (!word.empty()) {
      out.add_word(word);
      word.clear();
    }
  }
}

/// Splits at `<sc>` first, because normalizing would turn it into a word.
template <class AddUnit>
void add_units(std::string_view text, Normalized& out, const AddUnit& add_unit) {
  out.clear();
  std::size_t start = 0;
  for (std::size_t at = 0; (at = find_speaker_change(text, start)) != text.npos;) {
    add_unit(text.substr(start, at - start));
    out.changes.push_back(out.words);
    start = at + speaker_change.size();
  }
  add_unit(text.substr(start));
}

/// Only sounds that are not also words of the language: "um" is one in German and Portuguese.
std::string_view hesitations_of(const std::string& locale) {
  constexpr std::pair<std::string_view, std::string_view> lists[] = {
      {"cs", "ee eee eh ehm em hm hmm mhm mmm"},
      {"de", "äh ähm ääh öh öhm hm hmm mhm mmm"},
      {"en", "uh uhh uhm um umm er erm eh hm hmm mhm mm mmm"},
      {"es", "eh ehh ehm em emm hm hmm mm mmm"},
      {"fr", "euh heu hum hm hmm mmh mmm"},
      {"hu", "ö öö ööö öm ööm hm hmm mhm mmm"},
      {"ka", "ეე ეეე ააა მმ მმმ ჰმ ჰმმ"},
      {"sk", "ee eee eh ehm em hm hmm mhm mmm"}};
  std::vector<std::string> known;
  for (const auto& [language, words] : lists) {
    if (locale.substr(0, locale.find('_')) == language) return words;
    known.emplace_back(language);
  }
  fail("dropping hesitations needs a language among {}; for another, list them as replacements",
       join(known));
}

}  // namespace

TextRules::TextRules(const NormalizerOptions& options)
    : options_(options),
      locale_(locale_for(options.language)),
      ascii_case_is_plain_(locale_.empty() || fold_text("I", locale_) == "i"),
      has_word_rules_(!options.replacements.empty() || options.drop_hesitations ||
                      options.spell_numbers || options.whisper_english) {
  if (has_word_rules_ && !options.normalize) {
    fail("replacements, hesitations, numbers and Whisper's rules need normalizing to be on");
  }
  if (options.whisper_english && options.spell_numbers) {
    fail("Whisper's English rules write numbers as digits, so they cannot also be spelled out");
  }
  if (has_number_words(locale_)) {
    for (int digit = 0; digit < 10; ++digit) {
      digit_words_.push_back(basic(number_words(digit, locale_)));
    }
  } else if (options.spell_numbers) {
    fail("spelling numbers needs a language that ICU has number words for, and '{}' is not one",
         options.language);
  }
  if (options.drop_hesitations) {
    for_each_word(hesitations_of(locale_),
                  [&](std::string_view word) { hesitations_.add(std::string(word), ""); });
  }
  for (const auto& [phrase, replacement] : options.replacements) {
    const std::string key = basic(phrase);
    if (key.empty()) fail("cannot replace '{}': normalizing leaves no word of it", phrase);
    if (!replacements_.add(key, basic(replacement))) {
      fail("'{}' has two replacements: '{}' and '{}'", phrase, replacements_.entries().at(key),
           replacement);
    }
  }
}

void TextRules::add_basic(std::string_view unit, Normalized& out) const {
  if (ascii_case_is_plain_ && is_ascii(unit)) return add_folded(unit, out);
  add_folded(fold_text(unit, locale_), out);
}

std::string TextRules::basic(std::string_view text) const {
  Normalized out;
  add_basic(text, out);
  return std::move(out.text);
}

void TextRules::spell_numbers(Words& words) const {
  constexpr std::size_t most_digits = 15;
  Words spelled;
  for (const MarkedWord& word : words) {
    std::string text;
    std::string digits;
    // Only English is sure to group thousands with a comma; elsewhere it marks decimals.
    const std::string source =
        (locale_.starts_with("en") ? without_thousands_commas(word.text) : word.text) + ' ';
    for (std::size_t next = 0; next < source.size();) {
      const char32_t character = next_character(source, next);
      if (const int value = digit_value(character); value >= 0) {
        digits += static_cast<char>('0' + value);
        continue;
      }
      if (digits.starts_with('0') || digits.size() > most_digits) {
        for (const char digit : digits) text += ' ' + digit_words_[digit - '0'] + ' ';
      } else if (!digits.empty()) {
        text += ' ' + number_words(std::stoll(digits), locale_) + ' ';
      }
      digits.clear();
      append_character(text, character);
    }
    append_words(spelled, basic(text), word.mark);
  }
  words = std::move(spelled);
}

void TextRules::add_with_word_rules(std::string_view unit, Normalized& out) const {
  Normalized plain;
  add_basic(options_.whisper_english ? without_asides(unit) : std::string(unit), plain);
  Words words;
  append_words(words, plain.text, 0);
  for (const Normalized::Mark& mark : plain.marks) words[mark.word].mark = mark.mark;

  replacements_.apply(words);
  hesitations_.apply(words);
  if (options_.whisper_english) apply_english_rules(words);
  if (options_.spell_numbers) spell_numbers(words);
  for (const MarkedWord& word : words) {
    out.add_word(word.text);
    out.add_mark(word.mark);
  }
}

void TextRules::apply_basic(std::string_view text, Normalized& out) const {
  add_units(text, out, [&](std::string_view unit) { add_basic(unit, out); });
}

void TextRules::apply(std::string_view text, Normalized& out) const {
  if (is_basic()) return apply_basic(text, out);
  add_units(text, out, [&](std::string_view unit) {
    options_.normalize ? add_with_word_rules(unit, out) : add_verbatim(unit, out);
  });
}

Value TextRules::describe() const {
  Value::Map replacements(replacements_.entries().begin(), replacements_.entries().end());
  return Value::Map{{"rules_version", 1},
                    {"normalize", options_.normalize},
                    {"language", locale_},
                    {"drop_hesitations", options_.drop_hesitations},
                    {"spell_numbers", options_.spell_numbers},
                    {"whisper_english", options_.whisper_english},
                    {"replacements", std::move(replacements)}};
}

}  // namespace badline::detail

namespace badline {

Normalizer::Normalizer(const NormalizerOptions& options)
    : rules_(std::make_shared<detail::TextRules>(options)) {}

std::string Normalizer::operator()(std::string_view text) const {
  detail::Normalized out;
  rules_->apply(text, out);
  return std::move(out.text);
}

Value Normalizer::describe() const { return rules_->describe(); }

}  // namespace badline
