#include <fmt/compile.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "badline/value.hpp"

namespace badline {

struct JsonWriter {
  /// Its appends are inlined, as std::string's are not, and a manifest's row fits without the heap.
  using Buffer = fmt::basic_memory_buffer<char, 2048>;

  Buffer& json;
  int indent;
  int depth = 0;

  void write(const Value& value) const { std::visit(*this, value.data_); }

  void put(std::string_view text) const { json.append(text); }

  void operator()(std::monostate) const { put("null"); }
  void operator()(bool flag) const { put(flag ? "true" : "false"); }
  void operator()(std::integral auto integer) const { put(std::to_string(integer)); }

  void operator()(double number) const {
    if (!std::isfinite(number)) return (*this)(std::monostate());
    const std::size_t start = json.size();
    fmt::format_to(fmt::appender(json), FMT_COMPILE("{}"), number);
    const auto marks_a_real = [](char letter) { return letter == '.' || letter == 'e'; };
    if (std::none_of(json.begin() + start, json.end(), marks_a_real)) put(".0");
  }

  /// Bytes that are not UTF-8 become U+FFFD.
  void operator()(const std::string& text) const {
    json.push_back('"');
    const bool is_valid = simdjson::validate_utf8(text);
    std::string_view rest = text;
    while (true) {
      const auto is_plain = [&](unsigned char byte) {
        return byte >= ' ' && byte != '"' && byte != '\\' && (is_valid || byte < 0x80);
      };
      const std::size_t plain = std::ranges::find_if_not(rest, is_plain) - rest.begin();
      put(rest.substr(0, plain));
      rest.remove_prefix(plain);
      if (rest.empty()) break;
      // A character's first byte gives its length.
      const std::string_view character = rest.substr(0, std::countl_one<unsigned char>(rest[0]));
      const bool is_whole = !character.empty() && simdjson::validate_utf8(character);
      put(is_whole ? std::string(character) : escape(rest[0]));
      rest.remove_prefix(is_whole ? character.size() : 1);
    }
    json.push_back('"');
  }

  void operator()(const Value::List& list) const {
    enclose("[]", list, [](const JsonWriter& inner, const Value& item) { inner.write(item); });
  }

  void operator()(const Value::Map& map) const {
    enclose("{}", map, [](const JsonWriter& inner, const auto& entry) {
      inner(entry.first);
      inner.json.push_back(':');
      if (inner.indent >= 0) inner.json.push_back(' ');
      inner.write(entry.second);
    });
  }

  static std::string escape(signed char character) {
    if (character < 0) return "\xEF\xBF\xBD";
    const std::size_t known = std::string_view("\"\\\b\f\n\r\t").find(character);
    if (known == std::string_view::npos) return fmt::format("\\u{:04x}", character);
    return {'\\', "\"\\bfnrt"[known]};
  }

  void break_line() const {
    if (indent >= 0) put('\n' + std::string(static_cast<std::size_t>(indent) * depth, ' '));
  }

  void enclose(const char* brackets, const auto& items, const auto& write_item) const {
    const JsonWriter inner{json, indent, depth + 1};
    json.push_back(brackets[0]);
    for (const auto& item : items) {
      if (&item != items.data()) json.push_back(',');
      inner.break_line();
      write_item(inner, item);
    }
    if (!items.empty()) break_line();
    json.push_back(brackets[1]);
  }
};

std::string Value::to_json(int indent) const {
  JsonWriter::Buffer json;
  JsonWriter{json, indent}.write(*this);
  return {json.data(), json.size()};
}

}  // namespace badline
