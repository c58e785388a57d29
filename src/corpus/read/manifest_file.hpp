#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "badline/value.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "storage/gzip.hpp"

namespace badline::detail {

/// Runs `action`, and puts the file and line before any UsageError's message.
template <class Action>
void at_line(std::string_view file, std::size_t line, const Action& action) {
  try {
    action();
  } catch (const UsageError& error) {
    fail("{}:{}: {}", file, line, error.what());
  }
}

inline std::filesystem::path without_gz(std::filesystem::path path) {
  return path.extension() == ".gz" ? path.replace_extension() : path;
}

/// A text file, gzipped or not, that is read once, a block of whole lines at a time. So a manifest
/// is never in memory twice, and its blocks are parsed in parallel.
class ManifestFile {
 public:
  explicit ManifestFile(const std::filesystem::path& path, int threads = 1,
                        bool is_transcript = false);

  /// Transcripts are held whole, so a gzipped file of them has a lower limit. Throws UsageError at
  /// once if it is past that, or for a pipe when the reading gets there.
  void limit_as_transcript();

  const std::string& path() const { return path_; }
  /// The first lines.
  std::string_view head() const { return head_; }
  bool is_json() const;
  /// All that has not been read yet.
  std::string rest();

  /// What `read(text, first_line, items)` adds for each block, in order. With `quoted`, a block
  /// does not end between quotes.
  template <class Item, class Read>
  std::vector<Item> map_blocks(bool quoted, const Read& read) {
    std::vector<Item> items;
    for (std::vector<Block> next = next_blocks(quoted); !next.empty();) {
      std::vector<Block> blocks = std::exchange(next, {});
      std::vector<std::vector<Item>> parts(blocks.size());
      parallel_for(blocks.size() + 1, threads_, [&](std::size_t task) {
        if (task == 0) return void(next = next_blocks(quoted));  // While the others parse.
        auto& [bytes, first_line] = blocks[task - 1];
        read(decode_text(std::move(bytes), path_, first_line), first_line, parts[task - 1]);
      });
      for (std::vector<Item>& part : parts) std::ranges::move(part, std::back_inserter(items));
    }
    return items;
  }

  /// What `read(row, items)` adds for each object of JSON Lines or of one JSON list.
  template <class Item, class Read>
  std::vector<Item> map_json_rows(const Read& read) {
    return map_blocks<Item>(
        false, [&](std::string_view text, std::size_t first_line, std::vector<Item>& items) {
          visit_json_rows(text, first_line, [&](Value& row, std::size_t) { read(row, items); });
        });
  }

  /// Shows `visit` each object of a block, with its line, or its number in a JSON list.
  void visit_json_rows(std::string_view text, std::size_t first_line,
                       const std::function<void(Value&, std::size_t line)>& visit) const;
  /// The first JSON object, or an empty one.
  Value first_json_row() const;

 private:
  struct Block {
    std::string bytes;
    std::size_t first_line;
  };

  std::vector<Block> next_blocks(bool quoted);
  std::size_t fill_block(bool quoted);

  std::string path_;
  int threads_;
  InflatingReader reader_;
  std::string unread_;
  std::string head_;
  std::size_t next_line_ = 1;
  std::size_t bytes_read_ = 0;
  bool is_gzipped_transcript_ = false;
  bool is_json_list_ = false;  ///< Or one object that spans lines.
};

}  // namespace badline::detail
