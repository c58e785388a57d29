#include "badline/transcripts.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/named_table.hpp"
#include "base/text.hpp"
#include "read/readers.hpp"
#include "read/row.hpp"
#include "storage/gzip.hpp"
#include "transcripts/hypothesis_rows.hpp"
#include "transcripts/plain_transcripts.hpp"

namespace badline {
namespace {
using detail::fail;
using detail::FieldNames;

const FieldNames transcript_id_field = {
    {"id", "utt_id", "utterance_id", "utt", "uttid", "utterance", "key"}};
const FieldNames reference_field = {
    {"ref", "reference", "text", "sentence", "transcript", "transcription"}};
const FieldNames hypothesis_field = {
    {"pred_text", "hyp", "hypothesis", "prediction", "pred", "predicted_text"}};

const Value* field_of(const Value& row, const FieldNames& field) {
  if (const Value* standard = row.find(field.standard())) return standard;
  const Value* best = nullptr;
  int best_rank = 0;
  for (const auto& [name, value] : row.map()) {
    const int rank = field.rank(name);
    if (rank < 0 || (best && rank >= best_rank)) continue;
    best = &value;
    best_rank = rank;
  }
  return best;
}

std::string label_of(const Value& row, const FieldNames& field) {
  const Value* value = field_of(row, field);
  return value && !value->is_null() ? value->to_text() : "";
}

/// Fills in the id, text and speaker of rows that have named fields.
void interpret_rows(std::vector<Transcript>& rows, const std::filesystem::path& path, Side side) {
  // Where any row has a hypothesis, `text` is the reference, and must not stand in for one.
  const bool has_predictions =
      side == Side::hypothesis && std::ranges::any_of(rows, detail::names_a_hypothesis);
  const FieldNames& wanted = has_predictions           ? hypothesis_field
                             : side == Side::reference ? reference_field
                                                       : detail::text_field;
  const detail::RowReader reader{ReadOptions()};
  std::vector<Clip> unnamed;
  for (Transcript& row : rows) {
    const Value* text = field_of(row.fields, wanted);
    const bool failed = has_predictions && text && text->is_null() && row.fields.find("error");
    if (!failed && (!text || !(text->is_string() || text->is_number()))) {
      fail("{}:{}: the row has no text under any of: {}", path.string(), row.line,
           detail::join(wanted.names));
    }
    row.text = failed ? "" : text->to_text();
    row.speaker = label_of(row.fields, detail::speaker_field);
    row.id = label_of(row.fields, transcript_id_field);
    if (!row.id.empty()) continue;
    if (label_of(row.fields, detail::audio_field).empty()) {
      fail("{}:{}: the row has neither an 'id' nor an 'audio_filepath'", path.string(), row.line);
    }
    detail::at_line(path.string(), row.line, [&] { unnamed.push_back(reader.clip(row.fields)); });
  }
  detail::resolve_paths(unnamed, path, {});
  detail::assign_ids(unnamed, path);
  auto next = unnamed.begin();
  for (Transcript& row : rows) {
    if (row.id.empty()) row.id = next++->id;
  }
}

/// Its rows are numbered in place of lines.
std::vector<Transcript> json_list_transcripts(std::string_view text, const std::string& origin) {
  std::vector<Transcript> rows;
  try {
    Value list = Value::from_json(text);
    for (Value& row : list.list()) {
      rows.push_back({.line = rows.size() + 1, .fields = std::move(row.map())});
    }
  } catch (const UsageError& error) {
    fail("{}: {}. It must be a list of JSON objects", origin, error.what());
  }
  return rows;
}

std::vector<Transcript> json_transcripts(std::span<const detail::Line> lines,
                                         const std::string& origin) {
  std::vector<Transcript> rows;
  for (const detail::Line& line : lines) {
    try {
      rows.push_back({.line = line.number, .fields = Value::from_json(line.text).map()});
    } catch (const UsageError& error) {
      fail("{}:{}: {}. Each line must be one JSON object", origin, line.number, error.what());
    }
  }
  return rows;
}

bool names_transcript_columns(const detail::TableRow& row) {
  return std::ranges::any_of(row.cells, detail::names_an_id_column) &&
         std::ranges::any_of(row.cells, detail::names_a_text_column);
}

std::vector<Transcript> rows_under(const detail::TableHeader& header, std::string_view text,
                                   const std::string& origin) {
  std::vector<Transcript> rows;
  detail::read_table_rows(text, header, origin, [&](Value fields, std::size_t line) {
    rows.push_back({.line = line, .fields = std::move(fields)});
  });
  return rows;
}

}  // namespace

bool detail::names_an_id_column(const std::string& cell) {
  return transcript_id_field.rank(cell) >= 0 || detail::audio_field.rank(cell) >= 0;
}

bool detail::names_a_text_column(const std::string& cell) {
  return reference_field.rank(cell) >= 0 || hypothesis_field.rank(cell) >= 0;
}

bool detail::names_a_hypothesis(const Transcript& row) {
  return field_of(row.fields, hypothesis_field) != nullptr;
}

void detail::refuse_copied_references(
    std::span<const Transcript> rows, const std::string& origin,
    const std::function<std::string_view(const Transcript&)>& reference_of) {
  std::size_t text_bytes = 0;
  std::map<std::string, std::size_t> other_bytes;
  for (const Transcript& row : rows) {
    if (names_a_hypothesis(row) || trim(row.text) != trim(reference_of(row))) return;
    text_bytes += row.text.size();
    for (const auto& [name, value] : row.fields.map()) {
      const bool is_label = transcript_id_field.rank(name) >= 0 || audio_field.rank(name) >= 0 ||
                            speaker_field.rank(name) >= 0;
      if (is_label || !value.is_string() || trim(value.string()) == trim(row.text)) continue;
      other_bytes[name] += value.string().size();
    }
  }
  // The score is truly perfect, unless another field is long enough to be the hypotheses.
  for (const auto& [name, bytes] : other_bytes) {
    if (2 * bytes < text_bytes) continue;
    fail(
        "{}: its texts are the references themselves. If '{}' holds the hypotheses, put them under "
        "one of: {}; if not, leave it out",
        origin, name, join(hypothesis_field.names));
  }
}

std::vector<Transcript> read_transcripts(const std::filesystem::path& path, Side side) {
  const std::string origin = path.string();
  const bool is_gzipped = path.extension() == ".gz";
  const std::string extension =
      detail::ascii_lower((is_gzipped ? path.stem() : path).extension().string());
  const std::string text =
      detail::decode_text(is_gzipped ? detail::read_inflated(path) : detail::read_file(path), path);
  if (detail::trim(text).empty()) return {};

  std::vector<Transcript> rows;
  if (extension.starts_with(".json") && detail::trim(text)[0] == '[') {
    rows = json_list_transcripts(text, origin);
  } else if (extension.starts_with(".json") ||
             (extension != ".trn" && detail::trim(text)[0] == '{')) {
    rows = json_transcripts(detail::nonblank_lines(text), origin);
  } else if (const auto header = detail::find_table_header(text, names_transcript_columns)) {
    rows = rows_under(*header, text, origin);
  } else {
    return detail::plain_transcripts(text, extension, origin);
  }
  interpret_rows(rows, path, side);
  return rows;
}

}  // namespace badline
