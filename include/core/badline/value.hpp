#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace badline {

/// A JSON value: what recipes, traces and manifest rows are made of. Maps keep their order.
/// An accessor throws UsageError when the value is of another kind.
class Value {
 public:
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<std::string, Value>>;

  Value();
  Value(bool flag);
  Value(std::int64_t integer);
  Value(std::uint64_t integer);
  template <std::integral Integer>
  Value(Integer integer) : Value(static_cast<std::int64_t>(integer)) {}
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(List list);
  Value(Map map);

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  /// Throws UsageError with the place and cause of a syntax error.
  static Value from_json(std::string_view json);
  /// One line, or indented by `indent` spaces per level. Numbers read back exactly.
  std::string to_json(int indent = -1) const;
  /// A string as it is, and anything else as JSON.
  std::string to_text() const;

  bool is_null() const;
  bool is_flag() const;
  bool is_integer() const;
  bool is_number() const;  ///< True of integers too.
  bool is_string() const;
  bool is_list() const;
  bool is_map() const;

  bool flag() const;
  std::int64_t integer() const;  ///< Values above 2^63 wrap, so a cast restores them.
  double number() const;
  const std::string& string() const;
  const List& list() const;
  List& list();
  const Map& map() const;
  Map& map();

  /// A map's entry, or null when there is none.
  const Value* find(std::string_view key) const;
  Value* find(std::string_view key);
  const Value& at(std::string_view key) const;
  /// A map's entry, added at the end if it is new. A null value becomes a map.
  Value& operator[](std::string_view key);
  void erase(std::string_view key);

  /// Numbers compare by value, and maps in order.
  bool operator==(const Value& other) const;

 private:
  friend struct JsonWriter;
  template <class Kind>
  const Kind& as(const char* expected) const;

  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, List, Map>
      data_;
};

}  // namespace badline
