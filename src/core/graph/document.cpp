#include "graph/document.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include "badline/recipe.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace {

std::string key_path(const std::string& parent, std::string_view key) {
  return parent.empty() ? std::string(key) : fmt::format("{}.{}", parent, key);
}

std::string item_path(const std::string& parent, std::size_t index) {
  return fmt::format("{}[{}]", parent, index);
}

Value yaml_scalar(const YAML::Node& node) {
  const bool is_in_quotes = node.Tag() != "?";
  return is_in_quotes ? Value(node.Scalar()) : unquoted_yaml(node.Scalar());
}

/// Expands aliases as it copies, so its limits also stop YAML that refers to itself.
class YamlCopier {
 public:
  explicit YamlCopier(Document& document) : document_(document) {}

  Value copy(const YAML::Node& node, const std::string& path, int depth) {
    constexpr int max_depth = 64;
    constexpr int max_values = 100'000;
    if (depth > max_depth) refuse(node, fmt::format("nested more than {} deep", max_depth));
    if (++values_ > max_values) refuse(node, fmt::format("more than {} values", max_values));
    document_.lines.try_emplace(path, node.Mark().line + 1);
    if (node.IsScalar()) {
      count_text(node, path.size() + node.Scalar().size());
      return yaml_scalar(node);
    }
    count_text(node, path.size());
    if (node.IsMap()) return copy_map(node, path, depth);
    if (!node.IsSequence()) return {};
    Value::List list;
    for (const YAML::Node& item : node) {
      list.push_back(copy(item, item_path(path, list.size()), depth + 1));
    }
    if (std::ranges::all_of(list, &Value::is_number)) refuse_decimal_commas(node);
    return list;
  }

 private:
  /// [7,5, 12,5] would be four numbers. It shows by having commas with and without a space.
  void refuse_decimal_commas(const YAML::Node& numbers) const {
    bool tight = false;
    bool spaced = false;
    std::optional<YAML::Mark> end;
    for (const YAML::Node& number : numbers) {
      if (end && end->line == number.Mark().line) {
        (number.Mark().column == end->column + 1 ? tight : spaced) = true;
      }
      end = number.Mark();
      end->column += static_cast<int>(number.Scalar().size());
    }
    if (tight && spaced) {
      refuse(numbers,
             "a comma may split a number here; write decimals with a point, and a space after each "
             "comma");
    }
  }

  Value copy_map(const YAML::Node& node, const std::string& path, int depth) {
    constexpr std::size_t max_keys = 1000;
    if (node.size() > max_keys) refuse(node, fmt::format("a map of more than {} keys", max_keys));
    Value map = Value::Map();
    for (const auto& entry : node) {
      if (!entry.first.IsScalar()) refuse(entry.first, "a key must be a word");
      const std::string key = entry.first.Scalar();
      if (map.find(key)) refuse(entry.first, fmt::format("'{}' is given twice", key));
      const std::string child = key_path(path, key);
      document_.lines.try_emplace(child, entry.first.Mark().line + 1);
      map[key] = copy(entry.second, key == "<<" ? path : child, depth + 1);
    }
    if (const Value* base = map.find("<<"); base && base->is_map()) {
      for (auto& [key, value] : Value::Map(base->map())) {
        if (!map.find(key)) map[key] = std::move(value);
      }
      map.erase("<<");
    }
    return map;
  }

  void count_text(const YAML::Node& node, std::size_t bytes) {
    constexpr std::size_t max_mib = 32;
    text_bytes_ += bytes;
    if (text_bytes_ > max_mib << 20)
      refuse(node, fmt::format("over {} MiB once expanded", max_mib));
  }

  [[noreturn]] void refuse(const YAML::Node& node, std::string_view problem) const {
    fail("{}:{}: {}", document_.origin, node.Mark().line + 1, problem);
  }

  Document& document_;
  int values_ = 0;
  std::size_t text_bytes_ = 0;
};

constexpr std::size_t max_recipe_bytes = 1 << 20;

/// The parser's own words do not name the invisible characters that usually upset it.
std::string yaml_hint(std::string_view yaml) {
  if (yaml.find("\u00A0") != std::string_view::npos) return "; replace its no-break spaces";
  if (yaml.find("\n\t") != std::string_view::npos) return "; indent with spaces, not tabs";
  return "";
}

bool same_key(std::string_view a, std::string_view b) {
  return a.size() == b.size() && ascii_lower(a) == ascii_lower(b);
}

}  // namespace

Value unquoted_yaml(const std::string& text) {
  if (const auto number = parse_number(text)) {
    const bool whole = text.find_first_of(".eE") == std::string::npos && std::abs(*number) < 0x1p53;
    return whole ? Value(static_cast<std::int64_t>(*number)) : Value(*number);
  }
  bool flag = false;
  const bool may_be_flag = text.size() > 1 && text.size() <= std::size("false");
  return may_be_flag && YAML::convert<bool>::decode(YAML::Node(text), flag) ? Value(flag)
                                                                            : Value(text);
}

Document Document::from_yaml(std::string_view yaml, std::string origin) {
  Document document{.origin = std::move(origin)};
  if (yaml.size() > max_recipe_bytes) {
    fail("{}: larger than the limit of {} bytes", document.origin, max_recipe_bytes);
  }
  std::string text(yaml);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  try {
    document.root = YamlCopier(document).copy(YAML::Load(text), "", 0);
  } catch (const YAML::Exception& error) {
    fail("{}:{}: not valid YAML: {}{}", document.origin, error.mark.line + 1, error.msg,
         yaml_hint(yaml));
  }
  // Load ignores a second document, and LoadAll never returns on some broken input.
  bool has_content = false;
  bool ended = false;
  for (const Line& line : nonblank_lines(yaml)) {
    if (trim(line.text).starts_with('#') || line.text.starts_with('%')) continue;
    const bool is_marker = line.text.starts_with("---") || line.text.starts_with("...");
    if (ended && !is_marker) {
      fail("{}:{}: a second YAML document; a file holds one", document.origin, line.number);
    }
    ended = is_marker && has_content;
    has_content |= !is_marker;
  }
  return document;
}

Document Document::load(const std::string& name_or_path, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / name_or_path;
  std::error_code unknown;
  const bool is_preset = std::ranges::count(presets(), name_or_path, &Preset::name) > 0;
  const bool looks_like_path = name_or_path.find_first_of("./") != std::string::npos;
  if (!is_preset && (looks_like_path || std::filesystem::exists(path, unknown))) {
    Document document = from_yaml(read_text(path, max_recipe_bytes), path);
    // A pipe lies in no folder.
    if (std::filesystem::is_regular_file(path, unknown)) document.folder = path.parent_path();
    return document;
  }
  return from_yaml(preset(name_or_path).yaml, name_or_path);
}

std::optional<Node> Node::find(std::string_view key) const {
  if (!value_->is_map()) expected("a map of keys and values");
  std::optional<Node> found;
  for (const auto& [name, child] : value_->map()) {
    if (!same_key(name, key)) continue;
    if (found) fail(fmt::format("'{}' is given twice", key));
    found = Node(*document_, child, key_path(path_, name));
  }
  return found;
}

Node Node::at(std::string_view key) const {
  auto child = find(key);
  if (!child) fail(fmt::format("'{}' is missing", key));
  return *std::move(child);
}

void Node::allow_only(const std::vector<std::string>& keys) const {
  if (!value_->is_map()) expected("a map of keys and values");
  for (const auto& entry : value_->map()) {
    const auto matches = [&](const std::string& key) { return same_key(key, entry.first); };
    if (std::ranges::any_of(keys, matches)) continue;
    if (parse_number(entry.first))
      fail("a comma splits a number here; write decimals with a point");
    at(entry.first)
        .fail(fmt::format("unknown key '{}'; {}", entry.first, suggest(entry.first, keys)));
  }
}

std::vector<Node> Node::items() const {
  if (!value_->is_list()) expected("a list");
  std::vector<Node> nodes;
  for (const Value& item : value_->list()) {
    nodes.emplace_back(*document_, item, item_path(path_, nodes.size()));
  }
  return nodes;
}

void Node::fail(std::string_view problem) const {
  std::string place = document_->origin;
  const auto line = document_->lines.find(path_);
  if (line != document_->lines.end() && line->second > 0) place += fmt::format(":{}", line->second);
  if (!path_.empty()) place += ": " + path_;
  detail::fail("{}: {}", place, problem);
}

void Node::expected(std::string_view allowed) const {
  const std::string found = value_->is_null() ? "empty" : value_->to_json();
  fail(fmt::format("is {:.80}, and must be {}", found, allowed));
}

}  // namespace badline::detail
