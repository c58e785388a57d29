#pragma once

#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

enum class G711Law { mu, a };

/// In packets of 20 ms. The decoded samples equal those of the ITU's reference code.
std::unique_ptr<FrameCodec> make_g711(G711Law law);

}  // namespace badline::detail
