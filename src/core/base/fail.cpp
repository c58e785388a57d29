#include "base/fail.hpp"

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <system_error>

#include "base/text.hpp"

namespace badline::detail {
namespace {

std::size_t spelling_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter != b[j])});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

}  // namespace

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string joined;
  for (const std::string& word : words) {
    if (&word != words.data()) joined += separator;
    joined += word;
  }
  return joined;
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) return "none is allowed here";
  const std::string typed = ascii_lower(word.substr(0, 64));
  // Leaving off the unit is the commonest slip, and costs many edits.
  const auto distance = [&](const std::string& name) {
    return name.starts_with(typed + "_") ? 0 : spelling_distance(typed, name);
  };
  return fmt::format("did you mean '{}'? Known: {}", *std::ranges::min_element(known, {}, distance),
                     join(known));
}

std::string system_reason() { return std::generic_category().message(errno); }

void fail_to_write(const std::string& path) {
  fail<IoError>("cannot write {}: {}", path, system_reason());
}

void fail_to_read(const std::string& path, int error) {
  const std::string message = path + ": " + std::generic_category().message(error);
  for (const int wrong_path : {ENOENT, ENOTDIR, EISDIR, ENAMETOOLONG, ELOOP}) {
    if (error == wrong_path) throw UsageError(message);
  }
  throw IoError(message);
}

std::string option(std::string_view keyword, std::string_view flag) {
  if (!flag.empty()) return std::string(options_are_flags ? flag : keyword);
  if (!options_are_flags) return fmt::format("{}=", keyword);
  std::string dashed = fmt::format("--{}", keyword);
  std::ranges::replace(dashed, '_', '-');
  return dashed;
}

}  // namespace badline::detail
