#include "read/manifest_file.hpp"

#include <algorithm>

#include "base/fields.hpp"
#include "base/marked_text.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t manifest_block_bytes = 1 << 18;
constexpr std::size_t max_manifest_row_bytes = std::size_t{256} << 20;
constexpr std::size_t max_unzipped_transcript_bytes = std::size_t{1} << 30;
constexpr std::size_t max_json_list_bytes = std::size_t{1} << 30;

std::size_t occurrences(std::string_view text, char letter) {
  std::size_t count = 0;
  for (std::size_t at = text.find(letter); at != text.npos; at = text.find(letter, at + 1)) ++count;
  return count;
}

void require_json_object(const Value& row) {
  if (!row.is_map()) fail("a row is {:.80}, and must be a JSON object", row.to_json());
}

/// Names what a file is, where its first bytes show that it is no text.
void refuse_binary_table(std::string_view start, const std::string& path) {
  const bool is_zip = start.starts_with("PK\3\4");
  const bool is_office = start.find("[Content_Types].xml") != start.npos ||
                         start.find("xl/") != start.npos ||
                         start.find("opendocument") != start.npos;
  if (start.starts_with("\xD0\xCF\x11\xE0") || (is_zip && is_office)) {
    fail("{}: this is a workbook or another office file; save its sheet as CSV UTF-8", path);
  }
  if (is_zip) fail("{}: this is a zip archive; unpack it first", path);
  const bool is_parquet = start.starts_with("PAR1\x15");
  if (is_parquet || start.starts_with("ARROW1") || start.starts_with("\xFF\xFF\xFF\xFF")) {
    fail(
        "{}: this is {}, which is read in Python. badline.write_manifest(datasets.Dataset.from_{}"
        "(PATH), \"clips.jsonl\") lists its clips for the command",
        path, is_parquet ? "Parquet" : "an Arrow table", is_parquet ? "parquet" : "file");
  }
}

/// SpeechBrain's JSON is one object that has each row under its id.
bool holds_rows_by_id(const Value& object) {
  return object.is_map() && !object.map().empty() &&
         std::ranges::all_of(object.map(),
                             [](const auto& entry) {
                               return entry.second.is_map() &&
                                      find_field(entry.second, audio_field);
                             }) &&
         !find_field(object, audio_field);
}

Value::List rows_by_id(Value& object) {
  Value::List rows;
  for (auto& [id, fields] : object.map()) {
    Value& row = rows.emplace_back(std::move(fields));
    row["id"] = id;
    if (!row.find("wav") || !row["wav"].is_map()) continue;
    const Value part = row["wav"];
    row["wav"] = part.at("file");
    if (const Value* start = part.find("start")) row["offset_samples"] = *start;
    if (const Value* stop = part.find("stop")) row["end_samples"] = *stop;
  }
  return rows;
}

}  // namespace

ManifestFile::ManifestFile(const std::filesystem::path& path, int threads, bool is_transcript)
    : path_(path), threads_(threads), reader_(path) {
  if (std::error_code pipe; file_size(path, pipe) > max_text_file_bytes && !pipe) {
    fail("{}: larger than the limit of {} bytes", path_, max_text_file_bytes);
  }
  if (is_transcript) limit_as_transcript();
  reader_.append_to(unread_, 4096);
  refuse_binary_table(unread_, path_);
  if (marked_encoding(unread_)) {
    while (unread_.size() <= max_recoded_bytes && reader_.append_to(unread_, 1 << 20)) continue;
    unread_ = decode_marked_text(std::move(unread_), path_);
  }
  bytes_read_ = unread_.size();
  const auto decode_head = [&] {
    const std::size_t size = fill_block(false);
    head_ = decode_text(unread_.substr(0, size), path_);
  };
  decode_head();
  // A line of text may start with a tag, such as [noise].
  const std::string_view start = trim(head_);
  const std::string_view inside = trim(start.substr(!start.empty()));
  is_json_list_ = start.starts_with('[') ? inside.find_first_of("{[]\"0123456789") == 0
                                         : start.starts_with("{\n") || start.starts_with("{\r");
  if (is_json_list_) decode_head();
}

void ManifestFile::limit_as_transcript() {
  if (is_gzipped_transcript_ || !reader_.is_gzipped()) return;
  is_gzipped_transcript_ = true;
  check_unzipped_size(path_, max_unzipped_transcript_bytes);
}

bool ManifestFile::is_json() const {
  const std::string_view start = trim(head_);
  // JSON under a comment is still JSON, so that the error points at the comment.
  const bool has_comment = start.starts_with('#') || start.starts_with("//");
  return is_json_list_ || start.empty() || start.starts_with('{') ||
         (has_comment && start.find("\n{") != std::string_view::npos);
}

std::string ManifestFile::rest() {
  std::string text;
  threads_ = 1;
  map_blocks<char>(false, [&](std::string_view block, std::size_t, auto&) { text += block; });
  return text;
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
    const std::size_t limit = is_json_list_            ? max_json_list_bytes
                              : is_gzipped_transcript_ ? max_unzipped_transcript_bytes
                                                       : max_text_file_bytes;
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
      if (rows.is_map()) rows = holds_rows_by_id(rows) ? rows_by_id(rows) : Value::List{rows};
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
      if (!holds_rows_by_id(row)) return visit(row, first_line + line.number - 1);
      for (Value& each : rows_by_id(row)) visit(each, first_line + line.number - 1);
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
