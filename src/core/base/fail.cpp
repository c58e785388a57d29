#include "base/fail.hpp"

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <system_error>

#include "base/text.hpp"

namespace badline::detail {
namespace {

/// Letters added, dropped, changed, or swapped with their neighbour.
std::size_t spelling_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const std::vector<std::size_t> before_last = std::exchange(last, row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({row[j] + 1, last[j + 1] + 1, last[j] + (a[i] != b[j])});
      if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j]) {
        row[j + 1] = std::min(row[j + 1], before_last[j - 1] + 1);
      }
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

const std::string* near_name(std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) return nullptr;
  const std::string typed = ascii_lower(word.substr(0, 64));
  // Leaving off the unit, or adding a prefix, is a common slip that costs many edits.
  const auto distance = [&](const std::string& given) {
    const std::string name = ascii_lower(given);
    const bool has_part = name.starts_with(typed + "_") || typed.ends_with("_" + name);
    return has_part ? 1 : spelling_distance(typed, name);
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  return typed.size() < 2 || distance(nearest) > 1 + typed.size() / 8 ? nullptr : &nearest;
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) return "none is allowed here";
  const std::string* nearest = near_name(word, known);
  if (!nearest) return "known: " + join(known);
  return fmt::format("did you mean '{}'? Known: {}", *nearest, join(known));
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
