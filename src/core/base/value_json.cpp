#include <simdjson.h>

#include <algorithm>

#include "badline/value.hpp"
#include "base/fail.hpp"

namespace badline {
namespace {

constexpr std::size_t max_json_depth = 100;

Value value_of_element(simdjson::dom::element element) {
  using Type = simdjson::dom::element_type;
  switch (element.type()) {
    case Type::OBJECT: {
      const simdjson::dom::object object = element.get_object().value_unsafe();
      Value::Map map;
      map.reserve(object.size());
      for (const auto entry : object) map.emplace_back(entry.key, value_of_element(entry.value));
      return map;
    }
    case Type::ARRAY: {
      const simdjson::dom::array array = element.get_array().value_unsafe();
      Value::List list;
      list.reserve(array.size());
      for (const auto item : array) list.push_back(value_of_element(item));
      return list;
    }
    case Type::STRING:
      return element.get_string().value_unsafe();
    case Type::INT64:
      return element.get_int64().value_unsafe();
    case Type::UINT64:
      return element.get_uint64().value_unsafe();
    case Type::DOUBLE:
      return element.get_double().value_unsafe();
    case Type::BOOL:
      return element.get_bool().value_unsafe();
    default:
      return {};
  }
}

void walk_to_fault(simdjson::ondemand::value value, std::size_t depth) {
  using Type = simdjson::ondemand::json_type;
  const Type type = value.type();
  if (depth > max_json_depth) detail::fail("JSON nested more than {} deep", max_json_depth);
  if (type == Type::object) {
    for (simdjson::ondemand::field field : value.get_object()) {
      std::ignore = field.unescaped_key().value();
      walk_to_fault(field.value(), depth + 1);
    }
  } else if (type == Type::array) {
    for (simdjson::ondemand::value item : value.get_array()) walk_to_fault(item, depth + 1);
  } else if (type == Type::string) {
    std::ignore = value.get_string().value();
  } else if (type == Type::number) {
    std::ignore = value.get_number().value();
  } else if (!value.is_null()) {
    std::ignore = value.get_bool().value();
  }
}

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' '; }

/// The start of the first string that is not closed before a control character or the end.
std::size_t unclosed_string(std::string_view json) {
  std::size_t start = json.npos;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (start != json.npos && is_control(json[i])) break;
    if (json[i] == '"') start = start == json.npos ? i : json.npos;
    i += json[i] == '\\';
  }
  return std::min(start, json.size());
}

/// The fast parser does not say where a fault is, so simdjson's other one walks up to it.
std::size_t place_of_fault(std::string_view json) {
  // Inside a list, text that is cut short or runs on is walked like any other.
  const simdjson::padded_string listed(fmt::format("[{}]", json));
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document document;
  if (parser.iterate(listed).get(document)) return unclosed_string(json);
  try {
    simdjson::ondemand::array list = document.get_array();
    auto first = list.begin();
    if (first == list.end()) return 0;
    walk_to_fault(*first, 0);
  } catch (const simdjson::simdjson_error&) {  // NOLINT(bugprone-empty-catch): it has arrived.
  }
  const char* place = nullptr;
  if (document.current_location().get(place)) return json.size();
  return std::clamp<std::ptrdiff_t>(place - listed.data() - 1, 0, std::ssize(json));
}

[[noreturn]] void explain_json_error(std::string_view json, simdjson::error_code code) {
  if (code == simdjson::UTF8_ERROR) detail::fail("not valid JSON: it is not UTF-8");
  const std::size_t place = place_of_fault(json);
  const std::string_view rest(json.begin() + place,
                              std::find_if(json.begin() + place, json.end(), is_control));
  const char* hint = "";
  if (code == simdjson::NUMBER_ERROR) hint = "; put quotes around what is no 64-bit number";
  if (code == simdjson::UNCLOSED_STRING) hint = "; a quote is missing, there or earlier";
  if (code == simdjson::UNESCAPED_CHARS) hint = R"(; write a tab or line end in text as \t or \n)";
  if (code == simdjson::STRING_ERROR) hint = R"(; write a backslash in text as \\)";
  detail::fail(
      "not valid JSON at character {}, {}{}", place + 1,
      place == json.size() ? "where it ends too soon" : fmt::format("before `{:.24}`", rest), hint);
}

}  // namespace

Value Value::from_json(std::string_view json) {
  // A parser keeps its buffers, so one is reused for manifest rows and not for large documents.
  thread_local simdjson::dom::parser for_rows;
  simdjson::dom::parser for_documents;
  simdjson::dom::parser& parser = json.size() < 1 << 16 ? for_rows : for_documents;
  simdjson::error_code code = simdjson::SUCCESS;
  if (parser.capacity() == 0) code = parser.allocate(json.size() + 1024, max_json_depth + 1);
  simdjson::dom::element root;
  if (!code) code = parser.parse(json.empty() ? "" : json.data(), json.size()).get(root);
  if (code) explain_json_error(json, code);
  return value_of_element(root);
}

}  // namespace badline
