#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// GSM 06.10 full rate, one frame of 20 ms to a packet.
std::unique_ptr<FrameCodec> make_gsm();

}  // namespace badline::detail
