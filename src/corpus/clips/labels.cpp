#include "clips/labels.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/fields.hpp"
#include "clips/times.hpp"

namespace badline {
namespace detail {
namespace {

/// Holds the place, in a row that is kept aside, of a value that is in a member.
bool is_placeholder(const Value& value) { return value.is_map() && value.map().empty(); }

std::optional<std::string> take_label(Value& row, const FieldNames& field) {
  std::optional<std::string> label = label_of(row.find(field.standard()));
  if (!label || label->empty()) return label;
  for (auto& [name, value] : row.map()) {
    if (value.is_string() && value.string() == *label && field.rank(name) >= 0) {
      value = Value::Map();
    }
  }
  return label;
}

void restore_label(Value& row, const FieldNames& field, const std::string* label) {
  for (auto& [name, value] : row.map()) {
    if (is_placeholder(value) && field.rank(name) >= 0) value = label ? Value(*label) : Value();
  }
  if (label && label_of(row.find(field.standard())) != *label) row[field.standard()] = *label;
}

std::vector<Word> words_in(const Value* listed) {
  std::vector<Word> words;
  if (!listed || !listed->is_list()) return words;
  for (const Value& item : listed->list()) {
    if (auto word = word_in(item)) words.push_back(*std::move(word));
  }
  return words;
}

}  // namespace

std::optional<Word> word_in(const Value& item) {
  const auto span = span_of(item);
  if (!span) return std::nullopt;
  const Value* word = find_field(item, "word");
  return Word{label_of(word ? word : find_field(item, text_field)).value_or(""), span->start,
              span->end};
}

std::vector<Turn> turns_in(const Value* listed) {
  std::vector<Turn> turns;
  if (!listed || !listed->is_list()) return turns;
  for (const Value& item : listed->list()) {
    const auto span = span_of(item);
    if (!span || span->end < span->start || span->start < -max_time_s || span->end > max_time_s) {
      return {};
    }
    turns.push_back({label_of(find_field(item, speaker_field)).value_or(""), span->start, span->end,
                     label_of(find_field(item, text_field)).value_or("")});
  }
  return turns;
}

const std::vector<Turn>& checked_turns(const Clip& clip) {
  if (!clip.turns.empty() || !may_hold_a_list(clip)) return clip.turns;
  const Value row = Value::from_json(clip.row);
  const Value* listed = find_field(row, "turns");
  if (listed && listed->is_list() && !listed->list().empty()) {
    fail("the turns of '{}' must each have a start and a later end: {:.200}", clip.id,
         listed->to_json());
  }
  return clip.turns;
}

void set_labels(Clip& clip, Value row) {
  clip.speaker = take_label(row, speaker_field).value_or("");
  clip.text = take_label(row, text_field);
  clip.turns = turns_in(find_field(row, "turns"));
  clip.words = words_in(find_field(row, "words"));
  if (const Value* text = row.find("text"); !text || text->is_null()) {
    if (std::string said = transcript_of(clip.turns); !said.empty()) clip.text = std::move(said);
  }
  clip.row = row.to_json();
}

std::optional<std::string> text_in(const std::string& row) {
  return row == "{}" ? std::nullopt : label_of(find_field(Value::from_json(row), text_field));
}

void set_turns(Value& row, std::span<const Turn> turns) {
  row["text"] = transcript_of(turns);
  const std::string& first = turns.front().speaker;
  if (!first.empty() && std::ranges::count(turns, first, &Turn::speaker) == std::ssize(turns)) {
    row["speaker"] = first;
  }
  row["turns"] = turns_field(turns);
}

Value words_field(std::span<const Word> words) {
  Value::List field;
  for (const Word& word : words) {
    field.emplace_back(Value::Map{{"word", word.text},
                                  {"start", to_microsecond(word.start)},
                                  {"end", to_microsecond(word.end)}});
  }
  return field;
}

}  // namespace detail

Value Clip::fields() const {
  using namespace detail;
  Value all = Value::from_json(row);
  restore_label(all, speaker_field, speaker.empty() ? nullptr : &speaker);
  restore_label(all, text_field, text ? &*text : nullptr);
  // The row's own turns and words may say more, such as a confidence, so they stay while true.
  if (!turns.empty() && turns != turns_in(find_field(all, "turns"))) {
    all["turns"] = turns_field(turns);
  }
  if (!words.empty() && words != words_in(find_field(all, "words"))) {
    all["words"] = words_field(words);
  }
  return all;
}

}  // namespace badline
