#include "corpus/layouts/keyed_lines.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace badline::detail {

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return word;
}

KeyedLines::KeyedLines(const std::filesystem::path& path) : path_(path) {
  if (std::error_code unknown; !std::filesystem::exists(path, unknown)) return;
  text_ = read_text(path);
  const std::vector<Line> lines = nonblank_lines(text_);
  entries_.reserve(lines.size());
  index_.reserve(lines.size());
  for (const Line& line : lines) {
    std::string_view value = trim(line.text);
    const std::string_view key = take_word(value);
    if (const auto [earlier, is_new] = index_.emplace(key, entries_.size()); !is_new) {
      fail("{}:{}: '{:.200}' is also on line {}", path_, line.number, key,
           entries_[earlier->second].line);
    }
    entries_.push_back({line.number, key, value});
  }
}

const KeyedLines::Entry* KeyedLines::find(std::string_view key) const {
  const auto found = index_.find(key);
  return found == index_.end() ? nullptr : &entries_[found->second];
}

}  // namespace badline::detail
