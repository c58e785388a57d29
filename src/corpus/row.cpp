#include "corpus/row.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace {

/// Finds fields in a row, and gives them their standard names and types.
class StandardRow {
 public:
  explicit StandardRow(Value& row) : row_(row) {}

  bool changed() const { return changed_; }

  /// Null if the field is absent or blank.
  Value* find(const FieldNames& field) {
    Value* value = row_.find(field.standard());
    if (!value) value = adopt(field);
    const bool blank =
        !value || value->is_null() || (value->is_string() && value->string().empty());
    return blank ? nullptr : value;
  }

  std::string label(const FieldNames& field) {
    const Value* value = find(field);
    if (value && !value->is_string() && !value->is_number()) {
      fail("'{}' is {:.80}, and must be text", field.standard(), value->to_json());
    }
    return value ? value->to_text() : "";
  }

  std::optional<double> seconds(const FieldNames& field) {
    Value* value = find(field);
    if (!value) return std::nullopt;
    if (value->is_string()) {
      std::string digits(trim(value->string()));
      std::ranges::replace(digits, ',', '.');
      if (const auto number = parse_number(digits)) *value = *number;
      changed_ = true;
    }
    if (!value->is_number() || value->number() < 0) {
      fail("'{}' is {:.80}, and must be a number of seconds, 0 or more", field.standard(),
           value->to_json());
    }
    return value->number();
  }

 private:
  /// Another spelling of the standard name is replaced; another word stays, beside a copy.
  Value* adopt(const FieldNames& field) {
    Value::Map::value_type* best = nullptr;
    int best_rank = 0;
    for (auto& entry : row_.map()) {
      const int rank = field.rank(entry.first);
      if (rank < 0 || (best && rank >= best_rank)) continue;
      best = &entry;
      best_rank = rank;
    }
    if (!best) return nullptr;
    changed_ = true;
    if (best_rank == 0) {
      best->first = field.standard();
      return &best->second;
    }
    return &row_.map().emplace_back(field.standard(), Value(best->second)).second;
  }

  Value& row_;
  bool changed_ = false;
};

}  // namespace

int FieldNames::rank(std::string_view name) const {
  name = trim(name);
  const auto same = [](char typed, char known) {
    return (typed == ' ' || typed == '-' ? '_' : typed | (typed >= 'A' && typed <= 'Z' ? 32 : 0)) ==
           known;
  };
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::equal(name, names[i], same)) return static_cast<int>(i);
  }
  return -1;
}

RowReader::RowReader(const std::filesystem::path& manifest)
    : manifest_(manifest.string()),
      folder_((std::filesystem::absolute(manifest).parent_path() / "").string()) {}

Clip RowReader::clip(Value row, std::size_t line, std::string_view json) const {
  try {
    return interpret(row, json);
  } catch (const UsageError& error) {
    fail("{}:{}: {}", manifest_, line, error.what());
  }
}

Clip RowReader::interpret(Value& row, std::string_view json) const {
  if (!row.is_map()) fail("a row must be one JSON object on one line");
  StandardRow fields(row);
  Clip clip;
  clip.path = fields.label(audio_field);
  if (clip.path.empty()) fail("the row has no '{}'", audio_field.standard());
  if (clip.path.find('\0') != std::string::npos) fail("the audio path holds a NUL character");
  if (!clip.path.starts_with('/')) clip.path = folder_ + clip.path;
  clip.id = fields.label(id_field);
  clip.speaker = fields.label(speaker_field);
  fields.find(text_field);
  // Without an offset the duration only describes the file, and is often rounded.
  const auto duration_s = fields.seconds(duration_field);
  if (const auto offset_s = fields.seconds(offset_field)) {
    clip.segment = {*offset_s, duration_s == 0 ? std::nullopt : duration_s};
  }
  clip.row = json.empty() || fields.changed() ? row.to_json() : std::string(json);
  return clip;
}

}  // namespace badline::detail
