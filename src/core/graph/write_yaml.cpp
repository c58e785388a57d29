#include <algorithm>
#include <cctype>

#include "badline/recipe.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "graph/document.hpp"

namespace badline {
namespace {

bool needs_no_quotes(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return letter < 128 &&
           (std::isalnum(letter) || letter == '_' || letter == '-' || letter == '.');
  };
  return !text.empty() && std::isalnum(static_cast<unsigned char>(text[0])) &&
         std::ranges::all_of(text, is_plain) && detail::ascii_lower(text) != "null";
}

std::string yaml_key(const std::string& key) {
  return needs_no_quotes(key) ? key : Value(key).to_json();
}

std::string yaml_on_one_line(const Value& value) {
  std::vector<std::string> items;
  if (value.is_list()) {
    for (const Value& item : value.list()) items.push_back(yaml_on_one_line(item));
    return "[" + detail::join(items) + "]";
  }
  if (value.is_map()) {
    for (const auto& [key, item] : value.map())
      items.push_back(yaml_key(key) + ": " + yaml_on_one_line(item));
    return "{" + detail::join(items) + "}";
  }
  const bool is_word = value.is_string() && needs_no_quotes(value.string()) &&
                       detail::unquoted_yaml(value.string()).is_string();
  return is_word ? value.string() : value.to_json();
}

/// A key to a line. `lead` stands before the first, and as many spaces before the others.
std::string yaml_block(const Value& map, std::string lead) {
  constexpr std::size_t width = 100;
  const std::string indent(lead.size(), ' ');
  std::string text;
  for (const auto& [key, value] : map.map()) {
    text += std::exchange(lead, indent) + yaml_key(key) + ":";
    const std::string line = yaml_on_one_line(value);
    if (key == "steps" && !value.list().empty()) {
      text += "\n";
      for (const Value& step : value.list()) {
        const std::string whole =
            step.find("steps") ? "" : indent + "  - " + yaml_on_one_line(step);
        text += !whole.empty() && whole.size() <= width ? whole + "\n"
                                                        : yaml_block(step, indent + "  - ");
      }
    } else if (value.is_map() && indent.size() + key.size() + line.size() > width) {
      text += "\n" + yaml_block(value, indent + "  ");
    } else {
      text += " " + line + "\n";
    }
  }
  return text;
}

}  // namespace

std::string Recipe::to_yaml() const { return yaml_block(definition(), ""); }

}  // namespace badline
