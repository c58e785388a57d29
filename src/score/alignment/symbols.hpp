#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace badline::detail {

/// A word or character as a small number. Texts that are compared share one numbering.
using Symbol = std::uint32_t;
using Symbols = std::span<const Symbol>;

/// Two normalized texts as symbols. Its buffers are reused from pair to pair.
struct SymbolPair {
  std::vector<Symbol> reference;
  std::vector<Symbol> hypothesis;

  void set_words(std::string_view reference_text, std::string_view hypothesis_text);
  void set_characters(std::string_view reference_text, std::string_view hypothesis_text);

 private:
  std::vector<std::string_view> words_;
  std::vector<Symbol> slots_;
  std::vector<char32_t> characters_;
};

/// Calls `visit` with each word of a text that has one space between words.
template <class Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && text[end] != ' ') ++end;
    visit(text.substr(start, end - start));
    start = end + 1;
  }
}

}  // namespace badline::detail
