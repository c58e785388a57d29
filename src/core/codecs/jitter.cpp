#include "codecs/jitter.hpp"

#include <algorithm>
#include <cmath>

namespace badline::detail {

std::vector<Parameter> jitter_parameters() {
  return {{.name = "mean_ms",
           .help = "The mean of the exponential time that a packet waits in the network.",
           .min = 0,
           .max = 1000},
          {.name = "buffer_ms",
           .help = "The longest wait that the receiver's playout buffer absorbs.",
           .min = 0,
           .max = 10000,
           .default_value = 60}};
}

std::function<bool(std::size_t)> draw_late_packets(const Value& jitter, int sample_rate,
                                                   Random random) {
  const double mean_ms = jitter.at("mean_ms").number();
  const double buffer_ms = jitter.at("buffer_ms").number();
  return [=, wait_ms = 0.0](std::size_t samples) mutable {
    const double behind_last_ms = wait_ms - 1000.0 * static_cast<double>(samples) / sample_rate;
    wait_ms = std::max(behind_last_ms, -mean_ms * std::log(1 - random.uniform()));
    return wait_ms > buffer_ms;
  };
}

double late_rate(const Value& jitter, double frame_ms) {
  const double mean_ms = jitter.at("mean_ms").number();
  const double buffer_ms = jitter.at("buffer_ms").number();
  // A packet is in time unless it, or one that was sent k frames earlier, waits past its deadline.
  double in_time = 1;
  for (int k = 0; buffer_ms + k * frame_ms < 30 * mean_ms; ++k) {
    in_time *= 1 - std::exp(-(buffer_ms + k * frame_ms) / mean_ms);
  }
  return 1 - in_time;
}

}  // namespace badline::detail
