#include "codecs/loss.hpp"

#include "base/fail.hpp"

namespace badline::detail {

std::vector<Parameter> loss_parameters() {
  return {{.name = "rate", .help = "The share of packets that are lost.", .min = 0, .max = 1},
          {.name = "burst",
           .help = "Mean packets per burst of losses. Without it, losses are independent.",
           .min = 1,
           .max = 1000,
           .optional = true}};
}

void check_loss(const StepSetup& loss) {
  if (!loss.has("burst")) return;
  // At least one packet arrives between two bursts.
  const double burst = loss.lowest("burst");
  const double most = burst / (burst + 1);
  if (loss.highest("rate") > most) {
    fail("bursts of {} packets can lose a rate of at most {:.3}, not {}; raise burst", burst, most,
         loss.highest("rate"));
  }
}

std::vector<bool> draw_losses(const Value& loss, std::size_t packets, Random& random) {
  const double rate = loss.at("rate").number();
  double after_arrival = rate;
  double after_loss = rate;
  if (const Value* burst = loss.find("burst")) {
    after_arrival = rate / (burst->number() * (1 - rate));
    after_loss = 1 - 1 / burst->number();
  }
  std::vector<bool> lost(packets);
  for (std::size_t i = 0; i < packets; ++i) {
    lost[i] = random.chance(i == 0 ? rate : lost[i - 1] ? after_loss : after_arrival);
  }
  return lost;
}

}  // namespace badline::detail
