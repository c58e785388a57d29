#include <fmt/compile.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <cstring>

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
    const char* const bytes = text.data();
    const std::size_t size = text.size();
    std::size_t copied = 0;
    for (std::size_t next = 0; next < size;) {
      if (size - next >= 8 && needs_no_escape(bytes + next)) {
        next += 8;
        continue;
      }
      const std::size_t start = next;
      UChar32 character = 0;
      U8_NEXT(bytes, next, size, character);
      if (character >= ' ' && character != '"' && character != '\\') continue;
      put({bytes + copied, start - copied});
      put(escape(character));
      copied = next;
    }
    put({bytes + copied, size - copied});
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

  /// Whether eight bytes are all ASCII that stands for itself. A byte's top bit marks each fault.
  static bool needs_no_escape(const char* bytes) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    const std::uint64_t faults =
        word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    return (faults & ones * 0x80) == 0;
  }

  static std::string escape(UChar32 character) {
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
