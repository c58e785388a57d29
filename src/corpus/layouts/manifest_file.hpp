#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "badline/value.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "corpus/gzip.hpp"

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

/// A text file, gzipped or not, that is read once, a block of whole lines at a time. So a manifest
/// is never in memory twice, and its blocks are parsed on all cores.
class ManifestFile {
 public:
  explicit ManifestFile(const std::filesystem::path& path);

  const std::string& path() const { return path_; }
  /// The first lines.
  std::string_view head() const { return head_; }
  bool is_json() const;

  /// What `read(text, first_line, items)` adds for each block, in order. With `quoted`, a block
  /// does not end between quotes.
  template <class Item, class Read>
  std::vector<Item> map_blocks(bool quoted, const Read& read) {
    std::vector<Item> items;
    std::vector<std::vector<Item>> parsed;
    for (std::vector<Block> blocks = next_blocks(quoted); !blocks.empty() || !parsed.empty();) {
      std::vector<Block> following;
      std::vector<std::vector<Item>> parts(blocks.size());
      // While these blocks are parsed, the next are read and the last are gathered.
      parallel_for(blocks.size() + 2, 0, [&](std::size_t task) {
        if (task == 0) {
          following = next_blocks(quoted);
        } else if (task == 1) {
          for (std::vector<Item>& part : parsed) std::ranges::move(part, std::back_inserter(items));
        } else {
          Block& block = blocks[task - 2];
          read(decode_text(std::move(block.bytes), path_, block.first_line), block.first_line,
               parts[task - 2]);
        }
      });
      blocks = std::move(following);
      parsed = std::move(parts);
    }
    return items;
  }

  /// What `read(row, json, items)` adds for each object of JSON Lines or of one JSON list. `json`
  /// is the row's own text, or empty.
  template <class Item, class Read>
  std::vector<Item> map_json_rows(const Read& read) {
    return map_blocks<Item>(
        false, [&](std::string_view text, std::size_t first_line, std::vector<Item>& items) {
          visit_json_rows(text, first_line,
                          [&](Value& row, std::string_view json) { read(row, json, items); });
        });
  }

  /// The first JSON object, or an empty one.
  Value first_json_row() const;

 private:
  struct Block {
    std::string bytes;
    std::size_t first_line;
  };

  std::vector<Block> next_blocks(bool quoted);
  std::size_t fill_block(bool quoted);
  void visit_json_rows(std::string_view text, std::size_t first_line,
                       const std::function<void(Value&, std::string_view)>& visit) const;

  std::string path_;
  InflatingReader reader_;
  std::string unread_;
  std::string head_;
  std::size_t next_line_ = 1;
  std::size_t bytes_read_ = 0;
  bool is_json_list_ = false;
};

}  // namespace badline::detail
