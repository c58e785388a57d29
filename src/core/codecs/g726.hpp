#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// At 16, 24, 32 or 40 kbps, in packets of 20 ms.
std::unique_ptr<FrameCodec> make_g726(int bitrate_kbps);

}  // namespace badline::detail
