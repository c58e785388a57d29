#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// The wideband speech codec of Bluetooth's Hands-Free Profile: 57 bytes for each 7.5 ms.
std::unique_ptr<FrameCodec> make_msbc();

}  // namespace badline::detail
