#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// libvorbis at a variable bit rate, with `quality` from -1 to 10 as in oggenc.
std::unique_ptr<FrameCodec> make_vorbis(int sample_rate, double quality);

}  // namespace badline::detail
