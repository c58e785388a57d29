#include "codecs/loss.hpp"

#include "base/fail.hpp"
#include "codecs/loss_pattern.hpp"

namespace badline::detail {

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

std::vector<bool> draw_losses(const Value& loss, std::size_t packets, Random& random) {
  std::vector<bool> lost(packets);
  if (const Value* path = loss.find("pattern")) {
    const auto pattern = loss_pattern(path->string());
    const std::size_t size = pattern->lost.size();
    const Value* given = loss.find("pattern_start");
    const std::size_t start = given ? given->integer() : random.below(size);
    for (std::size_t i = 0; i < packets; ++i) lost[i] = pattern->lost[(start + i) % size];
    return lost;
  }
  const double rate = loss.at("rate").number();
  double after_arrival = rate;
  double after_loss = rate;
  if (const Value* burst = loss.find("burst")) {
    after_arrival = rate / (burst->number() * (1 - rate));
    after_loss = 1 - 1 / burst->number();
  }
  for (std::size_t i = 0; i < packets; ++i) {
    lost[i] = random.chance(i == 0 ? rate : lost[i - 1] ? after_loss : after_arrival);
  }
  return lost;
}

}  // namespace badline::detail
