#include "codecs/loss_pattern.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "base/cache.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace {

/// Takes a run of marks such as 0010, or one as a program prints it, such as 1.0e+00.
bool read_loss_marks(std::string_view word, std::vector<bool>& lost) {
  if (word.find_first_not_of("01") == std::string_view::npos) {
    for (const char mark : word) lost.push_back(mark == '1');
    return true;
  }
  const double number = parse_number(word).value_or(-1);
  lost.push_back(number == 1);
  return number == 0 || number == 1;
}

LossPattern read_loss_pattern(const std::string& path) {
  constexpr std::size_t max_bytes = std::size_t{64} << 20;
  const std::string text = read_text(path, max_bytes);
  LossPattern pattern;
  for (const Line& line : nonblank_lines(text)) {
    for (std::string_view rest = line.text; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find_first_of(" \t,;\""));
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
      if (word == "#") break;
      if (read_loss_marks(word, pattern.lost)) continue;
      fail("{}:{}: '{:.20}' is neither 0 (a packet that arrived) nor 1 (one that was lost)", path,
           line.number, word);
    }
  }
  if (pattern.lost.empty()) fail("{}: no packets; write 1 for each that is lost, else 0", path);
  const auto losses = std::count(pattern.lost.begin(), pattern.lost.end(), true);
  pattern.rate = static_cast<double>(losses) / static_cast<double>(pattern.lost.size());
  return pattern;
}

}  // namespace

std::shared_ptr<const LossPattern> loss_pattern(const std::string& path) {
  namespace fs = std::filesystem;
  using Key = std::tuple<std::string, fs::file_time_type, std::uintmax_t>;
  static auto& patterns = *new Cache<Key, LossPattern>(std::size_t{64} << 20);
  std::error_code left_to_the_reader;
  const Key key = {fs::absolute(path, left_to_the_reader),
                   fs::last_write_time(path, left_to_the_reader),
                   fs::file_size(path, left_to_the_reader)};
  return patterns.get(key, [&] { return read_loss_pattern(path); });
}

}  // namespace badline::detail
