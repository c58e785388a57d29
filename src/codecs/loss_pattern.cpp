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

LossPattern read_loss_pattern(const std::string& path) {
  constexpr std::size_t max_bytes = std::size_t{64} << 20;
  const std::string text = read_text(path, max_bytes);
  LossPattern pattern;
  for (const Line& line : nonblank_lines(text)) {
    const std::string_view marks = line.text.substr(0, line.text.find('#'));
    if (const auto other = marks.find_first_not_of("01 \t,;"); other != std::string_view::npos) {
      fail("{}:{}: column {} is neither 0 (a packet that arrived) nor 1 (one that was lost)", path,
           line.number, other + 1);
    }
    for (const char mark : marks) {
      if (mark == '0' || mark == '1') pattern.lost.push_back(mark == '1');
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
