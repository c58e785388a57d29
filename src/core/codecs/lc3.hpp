#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

inline constexpr int least_lc3_frame_bytes = 20;

/// The lowest sample rate of LC3 that carries this one, or else its highest.
int lc3_rate_for(int sample_rate);

/// LC3 at one of those rates, in frames of 7.5 or 10 ms and of 20 to 400 bytes.
std::unique_ptr<FrameCodec> make_lc3(int sample_rate, double frame_ms, int frame_bytes);

}  // namespace badline::detail
