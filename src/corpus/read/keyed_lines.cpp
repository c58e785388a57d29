#include "read/keyed_lines.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/marked_text.hpp"
#include "base/text.hpp"

namespace badline::detail {

std::string_view take_word(std::string_view& text) {
  const auto is_gap = [](char letter) { return letter == ' ' || letter == '\t'; };
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_gap));
  text = trim(text.substr(word.size()));
  return word;
}

KeyedLines::KeyedLines(const std::filesystem::path& path)
    : KeyedLines(path, exists(path) ? read_marked_text(path) : "") {}

KeyedLines::KeyedLines(const std::filesystem::path& path, std::string text)
    : path_(path), text_(std::move(text)) {
  for (const Line& line : nonblank_lines(text_)) {
    std::string_view value = trim(line.text);
    const std::string_view key = take_word(value);
    entries_.push_back({line.number, key, value});
  }
  by_key_.reserve(entries_.size());
  for (const Entry& entry : entries_) by_key_.push_back(&entry);
  std::ranges::stable_sort(by_key_, {}, &Entry::key);
  if (const auto twin = std::ranges::adjacent_find(by_key_, {}, &Entry::key);
      twin != by_key_.end()) {
    fail("{}:{}: '{:.200}' is also on line {}", path_, twin[1]->line, twin[0]->key, twin[0]->line);
  }
}

const KeyedLines::Entry* KeyedLines::find(std::string_view key) const {
  const auto place = std::ranges::lower_bound(by_key_, key, {}, &Entry::key);
  return place != by_key_.end() && (*place)->key == key ? *place : nullptr;
}

}  // namespace badline::detail
