#include "badline/normalize.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace badline {

Replacements read_replacements(const std::filesystem::path& path) {
  constexpr std::size_t max_bytes = std::size_t{64} << 20;
  const std::string text = detail::read_text(path, max_bytes);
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
