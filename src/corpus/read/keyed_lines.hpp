#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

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

  /// A file that does not exist has no entries. Throws UsageError if a key is repeated.
  explicit KeyedLines(const std::filesystem::path& path);
  KeyedLines(const std::filesystem::path& path, std::string text);
  KeyedLines(const KeyedLines&) = delete;
  KeyedLines& operator=(const KeyedLines&) = delete;

  const std::string& path() const { return path_; }
  /// In the file's order.
  const std::vector<Entry>& entries() const { return entries_; }
  /// Null if there is none.
  const Entry* find(std::string_view key) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<Entry> entries_;
  std::vector<const Entry*> by_key_;
};

}  // namespace badline::detail
