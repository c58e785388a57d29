#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "badline/graph.hpp"

namespace badline {

/// The clean partner of a degraded clip: `audio` at the graph's rate, put through only those steps
/// of `trace` that moved it in time, and `size` samples long, as the degraded clip is.
///
/// Its level is the input's, whatever gain or headroom the degraded clip got. Throws UsageError if
/// a step of your own moves the clean clip otherwise than it moved the degraded one.
std::vector<float> aligned_clean(const Graph& graph, std::span<const float> audio, int sample_rate,
                                 const Trace& trace, std::size_t size);

}  // namespace badline
