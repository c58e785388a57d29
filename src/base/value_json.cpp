#include <simdjson.h>

#include <nlohmann/json.hpp>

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

/// simdjson does not say where an error is, so a slower parser is asked.
[[noreturn]] void explain_json_error(std::string_view json, simdjson::error_code code) {
  using Event = nlohmann::json::parse_event_t;
  const auto keep_nothing = [](std::size_t depth, Event event, nlohmann::json&) {
    const bool opens = event == Event::object_start || event == Event::array_start;
    if (opens && depth >= max_json_depth) {
      detail::fail("JSON nested more than {} deep", max_json_depth);
    }
    return opens || event == Event::key;
  };
  try {
    std::ignore = nlohmann::json::parse(json.begin(), json.end(), keep_nothing);
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    detail::fail("not valid JSON at character {}: {:.200}", error.byte,
                 dash == std::string_view::npos ? cause : cause.substr(dash + 3));
  } catch (const nlohmann::json::out_of_range&) {
    code = simdjson::NUMBER_ERROR;
  }
  if (code == simdjson::NUMBER_ERROR) {
    detail::fail("a number in the JSON does not fit 64 bits; put quotes around it");
  }
  detail::fail("not valid JSON: {}", simdjson::error_message(code));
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
