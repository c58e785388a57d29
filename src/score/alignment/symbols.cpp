#include "alignment/symbols.hpp"

#include <memory_resource>
#include <unordered_map>

#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

/// Numbers keys in order of first sight. Those of a clip fit on the stack.
template <class Key>
class Numbering {
 public:
  explicit Numbering(std::size_t expected) : numbers_(expected, &memory_) {}

  Symbol operator()(Key key) { return numbers_.try_emplace(key, numbers_.size()).first->second; }

 private:
  std::byte space_[1 << 13];
  std::pmr::monotonic_buffer_resource memory_{space_, sizeof space_};
  std::pmr::unordered_map<Key, Symbol> numbers_;
};

}  // namespace

void SymbolPair::set_words(std::string_view reference_text, std::string_view hypothesis_text) {
  Numbering<std::string_view> number(reference_text.size() / 2);
  const auto convert = [&](std::string_view text, std::vector<Symbol>& symbols) {
    symbols.clear();
    for_each_word(text, [&](std::string_view word) { symbols.push_back(number(word)); });
  };
  convert(reference_text, reference);
  convert(hypothesis_text, hypothesis);
}

void SymbolPair::set_characters(std::string_view reference_text, std::string_view hypothesis_text) {
  // ASCII stands for itself, and other characters are numbered after it.
  constexpr Symbol ascii = 128;
  Numbering<char32_t> number(is_ascii(reference_text) ? 0 : ascii);
  const auto convert = [&](std::string_view text, std::vector<Symbol>& symbols) {
    symbols.resize(text.size());
    std::size_t count = 0;
    for (std::size_t next = 0; next < text.size();) {
      const char32_t character = next_character(text, next);
      symbols[count++] = character < ascii ? character : ascii + number(character);
    }
    symbols.resize(count);
  };
  convert(reference_text, reference);
  convert(hypothesis_text, hypothesis);
}

}  // namespace badline::detail
