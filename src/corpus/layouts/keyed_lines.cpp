#include "corpus/layouts/keyed_lines.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "base/files.hpp"

namespace badline::detail {

std::string_view take_word(std::string_view& text) {
  const auto is_gap = [](char letter) { return letter == ' ' || letter == '\t'; };
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_gap));
  text = trim(text.substr(word.size()));
  return word;
}

KeyedLines::KeyedLines(const std::filesystem::path& path, Repeats repeats) : path_(path) {
  if (std::error_code unknown; !std::filesystem::exists(path, unknown)) return;
  text_ = read_text(path);
  lines_ = nonblank_lines(text_);
  slots_.resize(std::bit_ceil(2 * size() + 1));
  for (std::size_t i = 0; i < size(); ++i) {
    const Entry entry = (*this)[i];
    std::uint32_t& slot = slots_[slot_of(entry.key)];
    if (slot != 0 && repeats == Repeats::refused) {
      fail("{}:{}: '{:.200}' is also on line {}", path_, entry.line, entry.key,
           lines_[slot - 1].number);
    }
    slot = i + 1;
  }
}

KeyedLines::Entry KeyedLines::operator[](std::size_t index) const {
  std::string_view value = trim(lines_[index].text);
  const std::string_view key = take_word(value);
  return {lines_[index].number, key, value};
}

/// The key's slot, or else the empty one where it belongs.
std::size_t KeyedLines::slot_of(std::string_view key) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>()(key) & mask;
  while (slots_[slot] != 0 && (*this)[slots_[slot] - 1].key != key) slot = (slot + 1) & mask;
  return slot;
}

std::optional<KeyedLines::Entry> KeyedLines::find(std::string_view key, std::size_t likely) const {
  if (likely < size()) {
    if (const Entry entry = (*this)[likely]; entry.key == key) return entry;
  }
  const std::uint32_t slot = slots_[slot_of(key)];
  return slot == 0 ? std::nullopt : std::optional((*this)[slot - 1]);
}

}  // namespace badline::detail
