#include "base/fields.hpp"

#include <algorithm>

namespace badline::detail {

bool same_field_name(std::string_view a, std::string_view b) {
  const auto folded = [](char letter) {
    if (letter == ' ' || letter == '-') return '_';
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 32) : letter;
  };
  return std::ranges::equal(a, b, {}, folded, folded);
}

int FieldNames::rank(std::string_view name) const {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (same_field_name(name, names[i])) return static_cast<int>(i);
  }
  return -1;
}

const Value* find_field(const Value& row, std::string_view name) {
  const Value* found = nullptr;
  for (const auto& [key, value] : row.map()) {
    if (key.size() != name.size()) continue;
    if (key == name) return &value;
    if (!found && same_field_name(key, name)) found = &value;
  }
  return found;
}

const Value* find_field(const Value& row, const FieldNames& field) {
  for (const std::string& name : field.names) {
    if (const Value* found = find_field(row, name)) return found;
  }
  return nullptr;
}

std::optional<std::string> label_of(const Value* field) {
  if (!field || !(field->is_string() || field->is_number())) return std::nullopt;
  return field->to_text();
}

std::size_t find_speaker_change(std::string_view text, std::size_t from) {
  std::size_t at = text.find('<', from);
  while (at != text.npos && !same_field_name(text.substr(at, 4), speaker_change)) {
    at = text.find('<', at + 1);
  }
  return at;
}

}  // namespace badline::detail
