#include "badline/value.hpp"

#include "base/fail.hpp"

namespace badline {

Value::Value() = default;
Value::Value(bool flag) : data_(flag) {}
Value::Value(std::int64_t integer) : data_(integer) {}
Value::Value(std::uint64_t integer) : data_(integer) {
  if (std::in_range<std::int64_t>(integer)) data_ = static_cast<std::int64_t>(integer);
}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(List list) : data_(std::move(list)) {}
Value::Value(Map map) : data_(std::move(map)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) { return *this = Value(other); }
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

bool Value::is_null() const { return std::holds_alternative<std::monostate>(data_); }
bool Value::is_flag() const { return std::holds_alternative<bool>(data_); }
bool Value::is_integer() const {
  return std::holds_alternative<std::int64_t>(data_) ||
         std::holds_alternative<std::uint64_t>(data_);
}
bool Value::is_number() const { return is_integer() || std::holds_alternative<double>(data_); }
bool Value::is_string() const { return std::holds_alternative<std::string>(data_); }
bool Value::is_list() const { return std::holds_alternative<List>(data_); }
bool Value::is_map() const { return std::holds_alternative<Map>(data_); }

template <class Kind>
const Kind& Value::as(const char* expected) const {
  if (const Kind* held = std::get_if<Kind>(&data_)) return *held;
  detail::fail("expected {}, found {:.80}", expected, to_json());
}

bool Value::flag() const { return as<bool>("true or false"); }

std::int64_t Value::integer() const {
  if (const auto* large = std::get_if<std::uint64_t>(&data_)) {
    return static_cast<std::int64_t>(*large);
  }
  return as<std::int64_t>("a whole number");
}

double Value::number() const {
  if (const auto* large = std::get_if<std::uint64_t>(&data_)) return static_cast<double>(*large);
  return is_integer() ? static_cast<double>(integer()) : as<double>("a number");
}

const std::string& Value::string() const { return as<std::string>("text"); }
const Value::List& Value::list() const { return as<List>("a list"); }
Value::List& Value::list() { return const_cast<List&>(std::as_const(*this).list()); }
const Value::Map& Value::map() const { return as<Map>("a map"); }
Value::Map& Value::map() { return const_cast<Map&>(std::as_const(*this).map()); }

std::string Value::to_text() const { return is_string() ? string() : to_json(); }

const Value* Value::find(std::string_view key) const {
  for (const auto& [name, value] : map()) {
    if (name == key) return &value;
  }
  return nullptr;
}

Value* Value::find(std::string_view key) {
  return const_cast<Value*>(std::as_const(*this).find(key));
}

const Value& Value::at(std::string_view key) const {
  if (const Value* value = find(key)) return *value;
  detail::fail("'{}' is missing from {:.200}", key, to_json());
}

Value& Value::operator[](std::string_view key) {
  if (is_null()) data_ = Map();
  if (Value* value = find(key)) return *value;
  return map().emplace_back(key, Value()).second;
}

void Value::erase(std::string_view key) {
  std::erase_if(map(), [&](const auto& entry) { return entry.first == key; });
}

bool Value::operator==(const Value& other) const {
  if (is_number() && other.is_number() && is_integer() != other.is_integer()) {
    return number() == other.number();
  }
  return data_ == other.data_;
}

}  // namespace badline
