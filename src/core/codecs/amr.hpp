#pragma once

#include <array>
#include <memory>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// The bit rate of each mode, in the standards' order.
inline constexpr std::array amr_nb_kbps = {4.75, 5.15, 5.9, 6.7, 7.4, 7.95, 10.2, 12.2};
inline constexpr std::array amr_wb_kbps = {6.6,   8.85,  12.65, 14.25, 15.85,
                                           18.25, 19.85, 23.05, 23.85};

/// Packets are frames of 20 ms in the storage format of RFC 4867.
std::unique_ptr<FrameCodec> make_amr_nb(double bitrate_kbps, bool dtx);
std::unique_ptr<FrameCodec> make_amr_wb(double bitrate_kbps, bool dtx);

}  // namespace badline::detail
