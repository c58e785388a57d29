#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// The lowest sample rate of MP3 that carries this one, or else its highest.
int mp3_rate_for(int sample_rate);

/// The bit rates that LAME has at one of those sample rates.
Value::List mp3_bitrates_kbps(int sample_rate);

/// LAME at a constant bit rate, and mpg123. A packet is one frame.
std::unique_ptr<FrameCodec> make_mp3(int sample_rate, int bitrate_kbps);

}  // namespace badline::detail
