#include <nlohmann/json.hpp>

#include "badline/value.hpp"
#include "base/fail.hpp"

namespace badline {

struct JsonWriter {
  using Json = nlohmann::ordered_json;

  static Json convert(const Value& value) { return std::visit(JsonWriter(), value.data_); }

  Json operator()(std::monostate) const { return nullptr; }
  Json operator()(const auto& scalar) const { return scalar; }
  Json operator()(const Value::List& list) const {
    Json::array_t json;
    json.reserve(list.size());
    for (const Value& item : list) json.push_back(convert(item));
    return json;
  }
  Json operator()(const Value::Map& map) const {
    Json::object_t json;
    json.reserve(map.size());
    for (const auto& [key, item] : map) json.emplace_back(key, convert(item));
    return json;
  }
};

namespace {

/// Builds a Value straight from the parser's events.
class JsonReader {
 public:
  Value root;

  bool null() { return add({}); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(std::int64_t integer) { return add(integer); }
  bool number_unsigned(std::uint64_t integer) { return add(integer); }
  bool number_float(double number, const std::string&) { return add(number); }
  bool string(const std::string& text) { return add(text); }
  static bool binary(const JsonWriter::Json::binary_t&) { return false; }
  bool start_object(std::size_t) {
    Value::Map map;
    map.reserve(8);
    return open(std::move(map));
  }
  bool start_array(std::size_t) { return open(Value::List()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& name) {
    open_.back()->map().emplace_back(name, Value());
    return true;
  }
  static bool parse_error(std::size_t byte, const std::string&, const std::exception& error) {
    const std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    detail::fail("not valid JSON at character {}: {:.200}", byte,
                 dash == std::string_view::npos ? cause : cause.substr(dash + 3));
  }

 private:
  Value& place(Value value) {
    if (open_.empty()) return root = std::move(value);
    if (open_.back()->is_list()) return open_.back()->list().emplace_back(std::move(value));
    return open_.back()->map().back().second = std::move(value);
  }
  bool add(Value value) {
    place(std::move(value));
    return true;
  }
  bool open(Value container) {
    constexpr std::size_t max_depth = 100;
    if (open_.size() == max_depth) detail::fail("JSON nested more than {} deep", max_depth);
    open_.push_back(&place(std::move(container)));
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<Value*> open_;
};

}  // namespace

Value Value::from_json(std::string_view json) {
  JsonReader reader;
  JsonWriter::Json::sax_parse(json.begin(), json.end(), &reader);
  return std::move(reader.root);
}

std::string Value::to_json(int indent) const {
  return JsonWriter::convert(*this).dump(indent, ' ', false,
                                         JsonWriter::Json::error_handler_t::replace);
}

}  // namespace badline
