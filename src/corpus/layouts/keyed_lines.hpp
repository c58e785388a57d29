#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace badline::detail {

/// Takes the first word off `text`, with the white space after it.
std::string_view take_word(std::string_view& text);

/// A file with a key and then a value on each line, as Kaldi's and LibriSpeech's are.
class KeyedLines {
 public:
  struct Entry {
    std::size_t line;
    std::string_view key;
    std::string_view value;
  };

  enum class Repeats { refused, passed_over };

  /// A file that does not exist has no entries. A refused repeat of a key throws UsageError.
  explicit KeyedLines(const std::filesystem::path& path, Repeats repeats = Repeats::refused);
  KeyedLines(const KeyedLines&) = delete;
  KeyedLines& operator=(const KeyedLines&) = delete;

  const std::string& path() const { return path_; }
  std::size_t size() const { return lines_.size(); }
  Entry operator[](std::size_t index) const;
  /// The entry at `likely` is tried first, because Kaldi's files mostly share one order.
  std::optional<Entry> find(std::string_view key, std::size_t likely = SIZE_MAX) const;

 private:
  std::size_t slot_of(std::string_view key) const;

  std::string path_;
  std::string text_;
  std::vector<Line> lines_;
  /// An open hash table of indices plus one. With a million keys, std::unordered_map took most of
  /// the time of reading a folder, and six times the memory.
  std::vector<std::uint32_t> slots_ = {0};
};

}  // namespace badline::detail
