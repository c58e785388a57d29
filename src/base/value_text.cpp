#include <fmt/core.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "badline/value.hpp"

namespace badline {

struct JsonWriter {
  std::string& json;
  int indent;
  int depth = 0;

  void write(const Value& value) const { std::visit(*this, value.data_); }

  void operator()(std::monostate) const { json += "null"; }
  void operator()(bool flag) const { json += flag ? "true" : "false"; }
  void operator()(std::integral auto integer) const { json += std::to_string(integer); }

  void operator()(double number) const {
    if (!std::isfinite(number)) return (*this)(std::monostate());
    const std::size_t start = json.size();
    fmt::format_to(std::back_inserter(json), "{}", number);
    if (json.find_first_of(".e", start) == std::string::npos) json += ".0";
  }

  /// Bytes that are not UTF-8 become U+FFFD.
  void operator()(const std::string& text) const {
    json += '"';
    const char* const bytes = text.data();
    const std::size_t size = text.size();
    std::size_t copied = 0;
    for (std::size_t next = 0; next < size;) {
      const std::size_t start = next;
      UChar32 character = 0;
      U8_NEXT(bytes, next, size, character);
      if (character >= ' ' && character != '"' && character != '\\') continue;
      json.append(bytes + copied, start - copied) += escape(character);
      copied = next;
    }
    json.append(bytes + copied, size - copied) += '"';
  }

  void operator()(const Value::List& list) const {
    enclose("[]", list, [](const JsonWriter& inner, const Value& item) { inner.write(item); });
  }

  void operator()(const Value::Map& map) const {
    enclose("{}", map, [](const JsonWriter& inner, const auto& entry) {
      inner(entry.first);
      inner.json += ':';
      if (inner.indent >= 0) inner.json += ' ';
      inner.write(entry.second);
    });
  }

  static std::string escape(UChar32 character) {
    if (character < 0) return "\xEF\xBF\xBD";
    const std::size_t known = std::string_view("\"\\\b\f\n\r\t").find(character);
    if (known == std::string_view::npos) return fmt::format("\\u{:04x}", character);
    return {'\\', "\"\\bfnrt"[known]};
  }

  void break_line() const {
    if (indent >= 0) json.append(1, '\n').append(static_cast<std::size_t>(indent) * depth, ' ');
  }

  void enclose(const char* brackets, const auto& items, const auto& write_item) const {
    const JsonWriter inner{json, indent, depth + 1};
    json += brackets[0];
    for (const auto& item : items) {
      if (&item != items.data()) json += ',';
      inner.break_line();
      write_item(inner, item);
    }
    if (!items.empty()) break_line();
    json += brackets[1];
  }
};

std::string Value::to_json(int indent) const {
  std::string json;
  JsonWriter{json, indent}.write(*this);
  return json;
}

}  // namespace badline
