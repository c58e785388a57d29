#include "badline/normalize.hpp"
#include "base/fail.hpp"
#include "base/marked_text.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace badline {

namespace {
constexpr std::size_t max_phrase_list_bytes = std::size_t{64} << 20;
}

std::vector<std::string> read_keywords(const std::filesystem::path& path) {
  const std::string text = detail::read_marked_text(path, max_phrase_list_bytes);
  std::vector<std::string> keywords;
  for (const detail::Line& line : detail::nonblank_lines(text)) {
    keywords.emplace_back(detail::trim(line.text));
    if (keywords.back().find('\t') == std::string::npos) continue;
    detail::fail("{}:{}: expected one name or term on a line, and no tab", path.string(),
                 line.number);
  }
  if (keywords.empty()) detail::fail("{}: it holds no keywords", path.string());
  return keywords;
}

Replacements read_replacements(const std::filesystem::path& path) {
  const std::string text = detail::read_marked_text(path, max_phrase_list_bytes);
  const std::string extension = detail::ascii_lower(path.extension().string());
  Replacements replacements;
  if (extension == ".json") {
    try {
      const Value table = Value::from_json(text);
      for (const auto& [from, to] : table.map()) replacements.emplace_back(from, to.string());
    } catch (const UsageError& error) {
      detail::fail("{}: {}; replacements are an object of strings", path.string(), error.what());
    }
    return replacements;
  }
  const bool commas = extension == ".csv";
  detail::read_table(text, commas ? ',' : '\t', path.string(), [&](detail::TableRow& row) {
    while (row.cells.size() > 2 && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() != 2) {
      detail::fail("{}:{}: expected a phrase, a {} and its replacement, which may be empty",
                   path.string(), row.line, commas ? "comma" : "tab");
    }
    replacements.emplace_back(row.cells[0], row.cells[1]);
    return true;
  });
  return replacements;
}

}  // namespace badline
