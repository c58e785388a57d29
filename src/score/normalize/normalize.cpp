#include "badline/normalize.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/text.hpp"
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

/// The size of the tag that `text` starts with, such as [noise] or <unk>, or 0. A sign of
/// comparison is none.
std::size_t tag_size(std::string_view text) {
  const bool is_angled = text[0] == '<';
  const std::size_t end = text.find_first_of(is_angled ? "<>" : "[]", 1);
  if (end == text.npos || text[end] == text[0]) return 0;
  const bool compares = text[end - 1] == ' ' || text.find_first_of(" =0123456789", 1) == 1;
  return is_angled && compares ? 0 : end + 1;
}

bool is_bracketed(std::string_view phrase) {
  const std::size_t kind = std::string_view("[<({").find(phrase.empty() ? ' ' : phrase[0]);
  return kind != phrase.npos && phrase.back() == "]>)}"[kind];
}

/// Whether the dash from `start` to `end` is the sign of a number.
bool is_minus(std::string_view text, std::size_t start, std::size_t end) {
  if (end == text.size()) return false;
  char32_t following = next_character(text, end);
  if (is_currency_sign(following) && end < text.size()) following = next_character(text, end);
  if (class_of(following) != CharacterClass::digit) return false;
  const char32_t before = start == 0 ? U' ' : character_before(text, start);
  if (text[start] != '-') return class_of(before) != CharacterClass::digit;
  return class_of(before) == CharacterClass::space || before == '(';
}

/// Adds the words and marks of folded text. ASCII capitals are lowered on the way, which spares
/// plain ASCII the trip through ICU.
void add_folded(std::string_view text, Normalized& out) {
  using enum CharacterClass;
  const auto& ascii = ascii_classes();
  const auto classify = [&](char32_t code) { return code < 128 ? ascii[code] : class_of(code); };
  std::size_t size = out.text.size();
  // A letter that needs spaces around it has three bytes or more.
  out.text.resize(size + 2 * text.size() + 1);
  char* const bytes = out.text.data();
  CharacterClass previous = space;
  bool in_quotes = false;
  bool has_digits = false;
  bool has_unspaced = false;
  for (std::size_t next = 0; next < text.size();) {
    std::size_t start = next;
    const char32_t character = next_character(text, next);
    const CharacterClass kind = classify(character);
    if (kind <= unspaced) {
      const bool starts_word =
          previous == space || kind == unspaced || (previous == unspaced && kind != combining);
      if (starts_word && out.words++ > 0) bytes[size++] = ' ';
      bytes[size++] = character - 'A' < 26 ? character - 'A' + 'a' : text[start];
      while (++start < next) bytes[size++] = text[start];
      previous = kind != combining ? kind : previous == unspaced ? unspaced : letter;
      has_digits |= kind == digit;
      has_unspaced |= kind == unspaced;
      continue;
    }
    if (kind == space) {
      previous = space;
      continue;
    }
    if (character == '[' || character == '<') {
      next = std::max(next, start + tag_size(text.substr(start)));
    } else if ((character == '-' || character == U'−') && is_minus(text, start, next)) {
      if (out.words++ > 0) bytes[size++] = ' ';
      bytes[size++] = '-';
      previous = letter;
      continue;
    }
    if (previous == unspaced) previous = space;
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
  out.has_unspaced |= has_unspaced;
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
    if (options.spell_numbers) marks_ = number_marks(locale_);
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
    add_replacement(phrase, replacement);
  }
  for (const std::string& keyword : options.keywords) {
    Normalized out;
    apply(keyword, out);
    if (out.words == 0) fail("cannot look for '{}': normalizing leaves no word of it", keyword);
    keywords_.insert(std::move(out.text));
  }
}

void TextRules::add_replacement(const std::string& phrase, const std::string& replacement) {
  const auto refuse_second = [&](const std::string& first) {
    fail("'{}' has two replacements: '{}' and '{}'", phrase, first, replacement);
  };
  if (is_bracketed(trim(phrase))) {
    const std::string& kept = tags_.emplace(lower_case(trim(phrase)), replacement).first->second;
    if (kept != replacement) refuse_second(kept);
    return;
  }
  for (std::size_t at = 0; (at = phrase.find_first_of("[<", at)) != phrase.npos; ++at) {
    if (tag_size(std::string_view(phrase).substr(at)) == 0) continue;
    fail("cannot replace '{}': give a tag by itself, without words around it", phrase);
  }
  if (basic(phrase).empty()) fail("cannot replace '{}': normalizing leaves no word of it", phrase);
  const auto normalized = [&](const std::string& text) {
    return options_.whisper_english ? whisper_english(text) : basic(text);
  };
  // Whisper's own list has fillers, which its rules have dropped by then.
  const std::string key = normalized(phrase);
  if (!key.empty() && !replacements_.add(key, normalized(replacement))) {
    refuse_second(replacements_.entries().at(key));
  }
}

std::string TextRules::with_tags_replaced(std::string_view text) const {
  std::string made;
  std::size_t copied = 0;
  for (std::size_t at = 0; !tags_.empty() && (at = text.find_first_of("[<({", at)) != text.npos;) {
    const auto tag = std::ranges::find_if(tags_, [&](const auto& entry) {
      return lower_case(text.substr(at, entry.first.size())) == entry.first;
    });
    if (tag == tags_.end()) {
      ++at;
      continue;
    }
    made.append(text.substr(copied, at - copied)).append(" ").append(tag->second) += ' ';
    copied = at += tag->first.size();
  }
  return made += text.substr(copied);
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

void TextRules::add_with_word_rules(std::string_view unit, Normalized& out) const {
  Normalized plain;
  if (options_.whisper_english) {
    plain.text = whisper_english(with_tags_replaced(unit));
  } else {
    add_basic(with_tags_replaced(unit), plain);
  }
  Words words;
  append_words(words, plain.text, 0);
  for (const Normalized::Mark& mark : plain.marks) words[mark.word].mark = mark.mark;

  replacements_.apply(words);
  hesitations_.apply(words);
  if (options_.spell_numbers) spell_numbers(words);
  for (const MarkedWord& word : words) {
    out.add_word(word.text);
    out.add_mark(word.mark);
    out.has_unspaced |= !options_.whisper_english && has_unspaced_letter(word.text);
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
  replacements.insert(replacements.end(), tags_.begin(), tags_.end());
  return Value::Map{{"rules_version", 2},
                    {"normalize", options_.normalize},
                    {"language", locale_},
                    {"drop_hesitations", options_.drop_hesitations},
                    {"spell_numbers", options_.spell_numbers},
                    {"whisper_english", options_.whisper_english},
                    {"merge_compounds", options_.merge_compounds},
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
