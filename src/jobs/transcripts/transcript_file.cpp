#include "transcripts/transcript_file.hpp"

#include <algorithm>

#include "base/marked_text.hpp"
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
  void add(Value& row, std::size_t line) {
    if (is_skipped_row(row) || !keep(row)) return;
    if (side == Side::reference) add_text_of_filepath(row, file.name);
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
    file.names_hypotheses = wanted == &hypothesis_field;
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
    resolve_paths(unnamed, file.name,
                  {.audio_root = std::filesystem::absolute(file.name).parent_path()});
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

TranscriptFile::TranscriptFile(const std::filesystem::path& path, Side side, const Keep& keep,
                               const std::string& given_format)
    : name(path) {
  std::vector<std::string> formats = {"kaldi", "lines", "trn"};
  std::ranges::copy(timed_formats(), std::back_inserter(formats));
  if (!given_format.empty() && std::ranges::count(formats, given_format) == 0) {
    fail("the format is '{}'; {}", given_format, suggest(given_format, formats));
  }
  Reader reader{*this, side, keep};
  if (std::error_code absent; is_directory(path, absent)) {
    read_folder(path);
  } else {
    ManifestFile source(path, 1, /*is_transcript=*/true);
    read_file(source, reader, given_format);
  }
  reader.name_by_audio();
  if (format.empty()) return;
  for (Transcript& row : rows) {
    keep(Value::Map());
    if (format != "trn" || side != Side::reference) continue;
    at_line(name, row.line, [&] { row.text = with_optional_words_in_braces(row.text); });
  }
}

void TranscriptFile::read_file(ManifestFile& source, Reader& reader,
                               const std::string& given_format) {
  std::string extension = ascii_lower(without_gz(name).extension().string());
  extension.erase(0, 1);
  const bool is_table = extension == "csv" || extension == "tsv";
  format = extension == "trn" ? extension : timed_format_of(source);
  took_given_format =
      !given_format.empty() && format.empty() && !is_table && !extension.starts_with("json");
  if (took_given_format) format = given_format;
  if (format == "seglst" || std::ranges::count(timed_formats(), format) > 0) {
    return add_timed(source, format);
  }
  const std::string_view start = trim(source.head());
  if (format.empty() && (extension.starts_with("json") ||
                         (start.starts_with('{') && trim(start.substr(1)).starts_with('"')))) {
    source.map_blocks<char>(false, [&](std::string_view block, std::size_t first_line, auto&) {
      source.visit_json_rows(block, first_line, std::bind_front(&Reader::add, &reader));
    });
    return;
  }
  const std::string text = source.rest();
  const auto header =
      format.empty() ? find_table_header(text, names_transcript_columns) : std::nullopt;
  if (header) {
    return read_table_rows(text, *header, name, [&](Value row, std::size_t line) {
      at_line(name, line, [&] { reader.add(row, line); });
    });
  }
  if (format.empty()) format = is_table ? extension : has_trn_lines(text) ? "trn" : "kaldi";
  rows = plain_transcripts(text, format, name);
  // Kaldi's own name for the file, or a tab after each id, leaves no doubt.
  ids_in_doubt = format == "kaldi" && !took_given_format && without_gz(name).filename() != "text" &&
                 text.find('\t') == text.npos && may_lack_ids(rows);
}

void TranscriptFile::add_timed(ManifestFile& source, std::string_view timed_format) {
  for (TimedText& each : read_timed_text(source, timed_format)) {
    if (!each.text) fail("{}:{}: it says who speaks, and no words", source.path(), each.line);
    Value labels = Value::Map();
    if (!each.turns.empty()) set_turns(labels, each.turns);
    rows.push_back({each.id, *each.text, text_of_field(labels, "speaker"), each.line});
    timed.push_back(std::move(each));
  }
}

void TranscriptFile::read_folder(const std::filesystem::path& folder) {
  format = "folder";
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  std::ranges::sort(files);
  for (const std::filesystem::path& path : files) {
    const std::string file = without_gz(path).filename();
    if (file.starts_with('.') || !may_label_a_clip(file)) continue;
    ManifestFile source(path, 1, /*is_transcript=*/true);
    if (const std::string own = timed_format_of(source); !own.empty()) {
      add_timed(source, own);
      continue;
    }
    Value row = Value::Map();
    add_text_file(source.rest(), row);
    if (!row.find("text"))
      fail("{}: its lines start with times, in no known format", path.string());
    rows.push_back({without_gz(path).stem(), row.at("text").string(), "", 1});
    timed.emplace_back();
  }
}

void TranscriptFile::refuse_as_copy_of_references(std::size_t copies) const {
  if (100 * copies < 99 * rows.size()) return;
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
