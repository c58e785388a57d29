#include "alignment/symbols.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

/// Numbers keys in order of first sight, in an open-addressed table that needs no allocation.
template <class Key>
class Numbering {
 public:
  Numbering(std::vector<Key>& keys, std::vector<Symbol>& slots, std::size_t most_keys)
      : keys_(keys), slots_(slots) {
    keys_.clear();
    slots_.assign(std::bit_ceil(2 * most_keys + 1), 0);
  }

  Symbol operator()(const Key& key) {
    for (std::size_t probe = std::hash<Key>()(key);; ++probe) {
      Symbol& slot = slots_[probe & (slots_.size() - 1)];
      if (slot == 0) {
        keys_.push_back(key);
        slot = keys_.size();
      }
      if (keys_[slot - 1] == key) return slot - 1;
    }
  }

 private:
  std::vector<Key>& keys_;
  std::vector<Symbol>& slots_;
};

}  // namespace

void SymbolPair::set_words(std::string_view reference_text, std::string_view hypothesis_text) {
  Numbering number(words_, slots_, (reference_text.size() + hypothesis_text.size()) / 2 + 2);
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
  const auto beyond_ascii = [](std::string_view text) {
    return is_ascii(text) ? 0 : text.size() / 2 + 1;
  };
  Numbering number(characters_, slots_,
                   beyond_ascii(reference_text) + beyond_ascii(hypothesis_text));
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
