#include "graph/when.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/text.hpp"
#include "graph/setting.hpp"

namespace badline::detail {
namespace {

FieldTest read_field_test(std::string field, const Node& node) {
  if (node.value().is_map()) {
    node.allow_only({"min", "max", "not"});
    if (const auto opposite = node.find("not")) {
      if (node.value().map().size() > 1) node.fail("give either not, or min and max");
      FieldTest test = read_field_test(std::move(field), *opposite);
      test.negated = !test.negated;
      return test;
    }
    if (node.value().map().empty()) node.fail("give min, max or not");
    const auto end = [&](const char* key, double open) {
      return node.find(key) ? read_constant(node.at(key), {}).number() : open;
    };
    constexpr double endless = std::numeric_limits<double>::infinity();
    FieldTest test{std::move(field), {}, end("min", -endless), end("max", endless)};
    if (test.min > test.max)
      node.fail(fmt::format("min ({}) is above max ({})", test.min, test.max));
    return test;
  }
  FieldTest test{std::move(field)};
  for (const Node& item : node.value().is_list() ? node.items() : std::vector{node}) {
    const Value& value = item.value();
    if (value.is_null() || value.is_list() || value.is_map()) {
      item.expected("text, a number, true or false");
    }
    test.one_of.push_back(value);
  }
  if (test.one_of.empty()) node.expected("a list of at least one value");
  return test;
}

bool passes(const FieldTest& test, const Value& field) {
  if (field.is_list()) {
    return std::ranges::any_of(field.list(), [&](const Value& item) { return passes(test, item); });
  }
  if (field.is_null() || field.is_map()) return false;
  // A table holds only text, and YAML reads 007 as a number and the language `no` as false. So text
  // is also read as the recipe's was.
  const Value read = field.is_string() ? unquoted_yaml(field.string()) : field;
  if (test.one_of.empty()) {
    return read.is_number() && read.number() >= test.min && read.number() <= test.max;
  }
  return std::ranges::any_of(test.one_of, [&](const Value& wanted) {
    return wanted.is_string() ? wanted.string() == field.to_text() : wanted == read;
  });
}

/// One row cannot show whether other rows have a field, so it must name even those that it lacks.
void require_named(const ClipKey& key, const std::string& field) {
  if (every_clip_has(field) || same_field_name(field, speaker_field.standard()) ||
      !key.fields.is_map() || find_field(key.fields, field))
    return;
  std::vector<std::string> known = {"id"};
  for (const auto& entry : key.fields.map()) {
    if (entry.first != "id") known.push_back(entry.first);
  }
  fail(
      "a step goes by the field '{}', which the row of '{}' does not name. If only some clips have "
      "it, give the others None or null there, or pass optional_fields= to the adapter; {}",
      field, key.id, suggest(field, known));
}

}  // namespace

bool every_clip_has(std::string_view field) {
  return same_field_name(field, id_field.standard()) || same_field_name(field, "duration");
}

Value field_of(const ClipKey& key, std::string_view name) {
  if (same_field_name(name, id_field.standard())) return key.id;
  if (same_field_name(name, speaker_field.standard()) && !key.speaker.empty()) return key.speaker;
  if (!key.fields.is_map()) {
    fail(
        "a step goes by the field '{}', and the clip came with no fields; pass its row (in Python "
        "row=, or fields= for a batch; in C++ ClipKey::fields)",
        name);
  }
  const Value* found = find_field(key.fields, name);
  return found ? *found : Value();
}

bool FieldTest::holds(const ClipKey& key, double duration_s) const {
  require_named(key, field);
  const bool is_duration = same_field_name(field, "duration");
  return passes(*this, is_duration ? Value(duration_s) : field_of(key, field)) != negated;
}

std::vector<FieldTest> read_when(const Node& when) {
  if (!when.value().is_map() || when.value().map().empty()) {
    when.expected("a map of fields and their values, such as {domain: car}");
  }
  std::vector<FieldTest> tests;
  for (const auto& entry : when.value().map()) {
    tests.push_back(read_field_test(entry.first, when.at(entry.first)));
  }
  return tests;
}

}  // namespace badline::detail
