#pragma once

#include <cstddef>
#include <span>

namespace badline::detail {

/// Fills `samples[start, end)` by repeating the last pitch period before it, at any sample rate.
/// As in G.711 Appendix I, the fill fades out from 10 to 60 ms, and blends into what follows.
void conceal_gap(std::span<float> samples, std::size_t start, std::size_t end, int sample_rate);

}  // namespace badline::detail
