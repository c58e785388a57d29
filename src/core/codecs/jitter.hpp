#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "badline/step.hpp"

// Each packet waits in the network for an exponentially distributed time, and none overtakes
// another, so one long wait makes a burst of late packets. The playout buffer is fixed.
namespace badline::detail {

/// `mean_ms` and `buffer_ms`.
std::vector<Parameter> jitter_parameters();

/// Says of each packet in turn, given the samples that it holds, whether it misses its deadline.
std::function<bool(std::size_t)> draw_late_packets(const Value& jitter, int sample_rate,
                                                   Random random);

/// The share of packets that are late in the long run.
double late_rate(const Value& jitter, double frame_ms);

}  // namespace badline::detail
