#include <algorithm>

#include "normalize/text_rules.hpp"
#include "normalize/unicode.hpp"

namespace badline::detail {

void Normalized::clear() {
  text.clear();
  words = 0;
  has_digits = false;
  has_unspaced = false;
  marks.clear();
  changes.clear();
}

void Normalized::add_word(std::string_view word) {
  if (words++ > 0) text += ' ';
  text += word;
}

void Normalized::add_mark(char32_t mark) {
  if (mark == 0 || words == 0 || (!marks.empty() && marks.back().word == words - 1)) return;
  marks.push_back({words - 1, mark});
}

void append_words(Words& words, std::string_view text, char32_t mark) {
  for_each_word(text, [&](std::string_view word) { words.push_back({std::string(word)}); });
  if (!words.empty() && words.back().mark == 0) words.back().mark = mark;
}

bool PhraseTable::add(const std::string& phrase, const std::string& replacement) {
  longest_ = std::max<std::size_t>(longest_, 1 + std::ranges::count(phrase, ' '));
  return entries_.emplace(phrase, replacement).first->second == replacement;
}

void PhraseTable::apply(Words& words) const {
  if (empty()) return;
  Words replaced;
  for (std::size_t start = 0; start < words.size();) {
    std::size_t end = start + 1;
    const std::string* text = &words[start].text;
    std::string phrase;
    for (std::size_t i = start; i < std::min(words.size(), start + longest_); ++i) {
      phrase += words[i].text;
      if (const auto found = entries_.find(phrase); found != entries_.end()) {
        text = &found->second;
        end = i + 1;
      }
      phrase += ' ';
    }
    append_words(replaced, *text, words[end - 1].mark);
    start = end;
  }
  words = std::move(replaced);
}

}  // namespace badline::detail
