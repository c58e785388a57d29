#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// At 48, 56 or 64 kbps, in packets of 20 ms.
std::unique_ptr<FrameCodec> make_g722(int bitrate_kbps);

}  // namespace badline::detail
