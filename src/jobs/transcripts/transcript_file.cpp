#include "transcripts/transcript_file.hpp"

#include <algorithm>

#include "base/named_table.hpp"
#include "clips/labels.hpp"
#include "read/readers.hpp"

namespace badline {
namespace detail {
namespace {

const FieldNames reference_field = [] {
  FieldNames field = text_field;
  field.names.insert(field.names.begin(), {"ref", "reference"});
  return field;
}();

bool names_transcript_columns(const TableRow& row) {
  return std::ranges::any_of(row.cells, names_an_id_column) &&
         std::ranges::any_of(row.cells, names_a_text_column);
}

}  // namespace

bool names_an_id_column(const std::string& cell) {
  return id_field.rank(cell) >= 0 || audio_field.rank(cell) >= 0;
}

bool names_a_text_column(const std::string& cell) {
  return reference_field.rank(cell) >= 0 || hypothesis_field.rank(cell) >= 0;
}

std::string text_of_field(const Value& row, std::string_view name) {
  const Value* value = find_field(row, name);
  return value && !value->is_null() ? value->to_text() : "";
}

/// Makes transcripts of rows that have named fields.
struct TranscriptFile::Reader {
  void add(const Value& row, std::size_t line) {
    if (!keep(row)) return;
    Transcript& transcript = file.rows.emplace_back(
        Transcript{.id = label_of(find_field(row, id_field)).value_or(""),
                   .text = text_in(row),
                   .speaker = label_of(find_field(row, speaker_field)).value_or(""),
                   .line = line});
    if (wanted == &text_field) weigh_other_texts(row, transcript.text);
    if (!transcript.id.empty()) return;
    if (!find_field(row, audio_field)) fail("the row has neither an 'id' nor an 'audio_filepath'");
    const Clip clip = clips.clip(row);
    unnamed.push_back({.path = clip.path, .segment = clip.segment, .source = clip.source});
  }

  std::string text_in(const Value& row) {
    // Where any row has a hypothesis, `text` is the reference, and must not stand in for one.
    const FieldNames* own = &reference_field;
    if (side == Side::hypothesis)
      own = find_field(row, hypothesis_field) ? &hypothesis_field : &text_field;
    if (!wanted) wanted = own;
    if (wanted == &text_field && own != wanted)
      fail("the rows above have no '{}'", own->standard());
    const Value* text = find_field(row, *wanted);
    if (auto label = label_of(text)) return *std::move(label);
    if (wanted == &hypothesis_field) {
      if (text && text->is_null() && find_field(row, "error")) return "";
    } else if (const auto turns = turns_in(find_field(row, "turns")); !turns.empty()) {
      return transcript_of(turns);
    }
    fail("the row has no text under any of: {}", join(wanted->names));
  }

  void weigh_other_texts(const Value& row, std::string_view text) {
    file.text_bytes_ += text.size();
    for (const auto& [key, value] : row.map()) {
      if (!value.is_string() || names_an_id_column(key) || speaker_field.rank(key) >= 0) continue;
      if (trim(value.string()) != trim(text)) file.other_bytes_[key] += value.string().size();
    }
  }

  /// Gives rows with no id the one that their clips get.
  void name_by_audio() {
    resolve_paths(unnamed, file.name, {});
    assign_ids(unnamed, file.name);
    auto next = unnamed.begin();
    for (Transcript& row : file.rows) {
      if (row.id.empty()) row.id = std::move(next++->id);
    }
  }

  TranscriptFile& file;
  Side side;
  const Keep& keep;
  const FieldNames* wanted = nullptr;
  RowReader clips{ReadOptions()};
  std::vector<Clip> unnamed;
};

TranscriptFile::TranscriptFile(const std::filesystem::path& path, Side side, const Keep& keep)
    : name(path) {
  const std::string extension =
      ascii_lower((path.extension() == ".gz" ? path.stem() : path).extension().string());
  ManifestFile source(path);
  const bool is_json = extension.starts_with(".json") ||
                       (extension != ".trn" && trim(source.head()).starts_with('{'));
  Reader reader{*this, side, keep};
  std::string text;
  source.map_blocks<char>(false, [&](std::string_view block, std::size_t first_line, auto&) {
    if (is_json) source.visit_json_rows(block, first_line, std::bind_front(&Reader::add, &reader));
    if (!is_json) text += block;
  });
  if (const auto header = find_table_header(text, names_transcript_columns)) {
    read_table_rows(text, *header, name, [&](const Value& row, std::size_t line) {
      at_line(name, line, [&] { reader.add(row, line); });
    });
  } else if (!trim(text).empty()) {
    rows = plain_transcripts(text, extension, name);
    std::erase_if(rows, [&](const Transcript&) { return !keep(Value::Map()); });
  }
  reader.name_by_audio();
}

void TranscriptFile::refuse_as_copy_of_references() const {
  // The score is truly perfect, unless another field is long enough to be the hypotheses.
  for (const auto& [field, bytes] : other_bytes_) {
    if (2 * bytes < text_bytes_) continue;
    fail(
        "{}: its texts are the references themselves. If '{}' holds the hypotheses, put them under "
        "one of: {}; if not, leave it out",
        name, field, join(hypothesis_field.names));
  }
}

}  // namespace detail

std::vector<Transcript> read_transcripts(const std::filesystem::path& path, Side side) {
  return detail::TranscriptFile(path, side, [](const Value&) { return true; }).rows;
}

}  // namespace badline
