#include "metrics/digits.hpp"

#include <algorithm>
#include <utility>

#include "normalize/unicode.hpp"

namespace badline::detail {

std::vector<std::string> digit_sequences(std::string_view text,
                                         const std::vector<std::string>& digit_words) {
  // A lone "one" is more often a pronoun or an article than a number to be dialled.
  constexpr std::size_t shortest_spelled = 3;
  std::vector<std::string> sequences;
  std::string all;
  std::string written;
  const auto finish = [&] {
    const std::string& digits = all.size() >= shortest_spelled ? all : written;
    if (!digits.empty()) sequences.push_back(digits);
    all.clear();
    written.clear();
  };
  for_each_word(text, [&](std::string_view word) {
    if (const auto found = std::ranges::find(digit_words, word); found != digit_words.end()) {
      all += static_cast<char>('0' + (found - digit_words.begin()));
      return;
    }
    for (std::size_t next = 0; next < word.size();) {
      const char32_t character = next_character(word, next);
      if (const int value = digit_value(character); value >= 0) {
        all += static_cast<char>('0' + value);
        written += all.back();
      } else if (!all.empty() &&
                 std::u32string_view(U".,:-").find(character) == std::u32string_view::npos) {
        finish();
      }
    }
  });
  finish();
  return sequences;
}

std::size_t missed_sequences(const std::vector<std::string>& reference,
                             const std::vector<std::string>& hypothesis) {
  // The longest common subsequence. Edit distance would trade a match for fewer edits.
  std::vector<std::size_t> found(hypothesis.size() + 1);
  for (const std::string& sequence : reference) {
    std::size_t diagonal = 0;
    for (std::size_t j = 0; j < hypothesis.size(); ++j) {
      const std::size_t best =
          sequence == hypothesis[j] ? diagonal + 1 : std::max(found[j], found[j + 1]);
      diagonal = std::exchange(found[j + 1], best);
    }
  }
  return reference.size() - found.back();
}

}  // namespace badline::detail
