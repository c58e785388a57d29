#include "codecs/loss.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "base/cache.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace {

/// The losses of a recorded call, packet by packet.
struct LossPattern {
  std::vector<bool> lost;  ///< Never empty.
  double rate = 0;

  std::size_t bytes() const { return lost.size() / 8; }
};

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

/// Reads a text file of 0 (arrived) and 1 (lost), with any spaces, commas, semicolons and "# "
/// comments between. It is parsed again only when it has changed. Throws UsageError with the line.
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

}  // namespace

std::vector<Parameter> loss_parameters() {
  return {
      {.name = "rate",
       .help = "The share of packets that are lost.",
       .min = 0,
       .max = 1,
       .optional = true},
      {.name = "burst",
       .help = "Mean packets per burst of losses. Without it, losses are independent.",
       .min = 1,
       .max = 1000,
       .optional = true},
      {.name = "pattern",
       .help = "In place of a rate, a file to replay in a loop: 1 for each lost packet, else 0.",
       .kind = Parameter::Kind::text,
       .optional = true,
       .names_file = true},
      {.name = "pattern_start",
       .help = "The pattern's packet to begin at, from 0. Without it, each clip draws one.",
       .kind = Parameter::Kind::integer,
       .min = 0,
       .optional = true}};
}

void check_loss(const StepSetup& loss) {
  if (loss.has("pattern")) {
    if (loss.has("rate") || loss.has("burst"))
      fail("a pattern has its own rate and burst; leave them out");
    for (const Value& path : loss.values("pattern")) loss_pattern(path.string());
    return;
  }
  if (!loss.has("rate")) fail("'rate' is missing; give a number from 0 to 1, or a pattern file");
  if (loss.has("pattern_start")) fail("pattern_start needs a pattern");
  if (!loss.has("burst")) return;
  // At least one packet arrives between two bursts.
  const double burst = loss.lowest("burst");
  const double most = burst / (burst + 1);
  if (loss.highest("rate") > most) {
    fail("bursts of {} packets can lose a rate of at most {:.3}, not {}; raise burst", burst, most,
         loss.highest("rate"));
  }
}

double loss_rate(const Value& loss) {
  const Value* path = loss.find("pattern");
  return path ? loss_pattern(path->string())->rate : loss.at("rate").number();
}

std::function<bool()> draw_losses(const Value& loss, Random random) {
  if (const Value* path = loss.find("pattern")) {
    auto pattern = loss_pattern(path->string());
    const Value* given = loss.find("pattern_start");
    const std::size_t start = given ? given->integer() : random.below(pattern->lost.size());
    return [pattern = std::move(pattern), next = start]() mutable -> bool {
      return pattern->lost[next++ % pattern->lost.size()];
    };
  }
  const double rate = loss.at("rate").number();
  double after_arrival = rate;
  double after_loss = rate;
  if (const Value* burst = loss.find("burst")) {
    after_arrival = rate / (burst->number() * (1 - rate));
    after_loss = 1 - 1 / burst->number();
  }
  return [=, chance = rate]() mutable {
    const bool lost = random.chance(chance);
    chance = lost ? after_loss : after_arrival;
    return lost;
  };
}

}  // namespace badline::detail
