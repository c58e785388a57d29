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
};

}  // namespace badline::detail
