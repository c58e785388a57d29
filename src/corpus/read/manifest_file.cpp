#include "read/manifest_file.hpp"

#include <algorithm>

namespace badline::detail {
namespace {

constexpr std::size_t manifest_block_bytes = 1 << 18;
constexpr std::size_t max_manifest_row_bytes = std::size_t{256} << 20;
constexpr std::size_t max_json_list_bytes = std::size_t{1} << 30;

std::size_t occurrences(std::string_view text, char letter) {
  std::size_t count = 0;
  for (std::size_t at = text.find(letter); at != text.npos; at = text.find(letter, at + 1)) ++count;
  return count;
}

void require_json_object(const Value& row) {
  if (!row.is_map()) fail("a row is {:.80}, and must be a JSON object", row.to_json());
}

}  // namespace

ManifestFile::ManifestFile(const std::filesystem::path& path, int threads)
    : path_(path), threads_(threads), reader_(path) {
  if (std::error_code pipe; file_size(path, pipe) > max_text_file_bytes && !pipe) {
    fail("{}: larger than the limit of {} bytes", path_, max_text_file_bytes);
  }
  const auto decode_head = [&] {
    const std::size_t size = fill_block(false);
    head_ = decode_text(unread_.substr(0, size), path_);
  };
  decode_head();
  is_json_list_ = trim(head_).starts_with('[');
  if (is_json_list_) decode_head();
}

bool ManifestFile::is_json() const {
  const std::string_view start = trim(head_);
  // JSON under a comment is still JSON, so that the error points at the comment.
  const bool has_comment = start.starts_with('#') || start.starts_with("//");
  return is_json_list_ || start.empty() || start.starts_with('{') ||
         (has_comment && start.find("\n{") != std::string_view::npos);
}

/// Reads on until a block can end, and returns its size. A JSON list is one block.
std::size_t ManifestFile::fill_block(bool quoted) {
  bool inside_quotes = false;
  for (std::size_t searched = 0;;) {
    const std::size_t end = std::string_view(unread_).substr(searched).rfind('\n') + 1;
    if (quoted && occurrences({unread_.data() + searched, end}, '"') % 2 == 1) {
      inside_quotes = !inside_quotes;
    }
    searched += end;
    if (searched >= manifest_block_bytes && !inside_quotes && !is_json_list_) return searched;
    if (unread_.size() - searched > (is_json_list_ ? SIZE_MAX : max_manifest_row_bytes)) {
      fail("{}: a line is longer than the limit of {} bytes", path_, max_manifest_row_bytes);
    }
    const std::size_t size = unread_.size();
    if (!reader_.append_to(unread_, std::max(manifest_block_bytes, size / 2))) return size;
    bytes_read_ += unread_.size() - size;
    const std::size_t limit = is_json_list_ ? max_json_list_bytes : max_text_file_bytes;
    if (bytes_read_ > limit) fail("{}: larger than the limit of {} bytes", path_, limit);
    // Text never holds a NUL, and decoding the block says so.
    if (unread_.find('\0', size) != std::string::npos) return unread_.size();
  }
}

std::vector<ManifestFile::Block> ManifestFile::next_blocks(bool quoted) {
  const std::size_t wanted = std::min(16 * thread_count(threads_), 256);
  std::vector<Block> blocks;
  while (blocks.size() < wanted) {
    const std::size_t size = fill_block(quoted);
    if (size == 0) break;
    blocks.push_back({unread_.substr(0, size), next_line_});
    next_line_ += occurrences(blocks.back().bytes, '\n');
    unread_.erase(0, size);
  }
  return blocks;
}

void ManifestFile::visit_json_rows(std::string_view text, std::size_t first_line,
                                   const std::function<void(Value&, std::size_t)>& visit) const {
  if (is_json_list_) {
    std::string place;
    try {
      Value rows = Value::from_json(text);
      for (std::size_t i = 0; i < rows.list().size(); ++i) {
        place = fmt::format(" row {}:", i + 1);
        require_json_object(rows.list()[i]);
        visit(rows.list()[i], i + 1);
      }
    } catch (const UsageError& error) {
      fail("{}:{} {}", path_, place, error.what());
    }
    return;
  }
  for (const Line& line : nonblank_lines(text)) {
    at_line(path_, first_line + line.number - 1, [&] {
      Value row;
      try {
        row = Value::from_json(line.text);
      } catch (const UsageError& error) {
        fail("{}. A manifest has one JSON object on each line", error.what());
      }
      require_json_object(row);
      visit(row, first_line + line.number - 1);
    });
  }
}

Value ManifestFile::first_json_row() const {
  std::string_view text = head_;
  if (!is_json_list_) text = text.substr(0, text.find('\n', text.find('{')));
  Value first;
  visit_json_rows(text, 1, [&](Value& row, std::size_t) {
    if (first.is_null()) first = std::move(row);
  });
  return first.is_null() ? Value::Map() : first;
}

}  // namespace badline::detail
