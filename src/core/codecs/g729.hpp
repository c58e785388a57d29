#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// G.729 Annex A, two frames of 10 ms to a packet.
std::unique_ptr<FrameCodec> make_g729();

}  // namespace badline::detail
