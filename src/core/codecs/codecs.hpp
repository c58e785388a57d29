// Makes each codec but Opus, which has settings of its own. Each is a file in this folder.
#pragma once

#include <array>
#include <memory>

#include "badline/kernel.hpp"
#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// The bit rate of each mode, in the standards' order.
inline constexpr std::array amr_nb_kbps = {4.75, 5.15, 5.9, 6.7, 7.4, 7.95, 10.2, 12.2};
inline constexpr std::array amr_wb_kbps = {6.6,   8.85,  12.65, 14.25, 15.85,
                                           18.25, 19.85, 23.05, 23.85};

/// Packets are frames of 20 ms in the storage format of RFC 4867.
std::unique_ptr<FrameCodec> make_amr_nb(double bitrate_kbps, bool dtx);
std::unique_ptr<FrameCodec> make_amr_wb(double bitrate_kbps, bool dtx);

enum class G711Law { mu, a };

/// In packets of 20 ms. The decoded samples equal those of the ITU's reference code.
std::unique_ptr<FrameCodec> make_g711(G711Law law);
/// The same where no packet can be lost, so that no sample waits for its packet to fill.
std::unique_ptr<Kernel> make_g711_circuit(G711Law law);

/// At 48, 56 or 64 kbps, in packets of 20 ms.
std::unique_ptr<FrameCodec> make_g722(int bitrate_kbps);

/// At 16, 24, 32 or 40 kbps, in packets of 20 ms.
std::unique_ptr<FrameCodec> make_g726(int bitrate_kbps);

/// G.729 Annex A, two frames of 10 ms to a packet.
std::unique_ptr<FrameCodec> make_g729();

/// GSM 06.10 full rate, one frame of 20 ms to a packet.
std::unique_ptr<FrameCodec> make_gsm();

inline constexpr int least_lc3_frame_bytes = 20;

/// The lowest sample rate of LC3 that carries this one, or else its highest.
int lc3_rate_for(int sample_rate);

/// LC3 at one of those rates, in frames of 7.5 or 10 ms and of 20 to 400 bytes.
std::unique_ptr<FrameCodec> make_lc3(int sample_rate, double frame_ms, int frame_bytes);

/// The lowest sample rate of MP3 that carries this one, or else its highest.
int mp3_rate_for(int sample_rate);

/// The bit rates that LAME has at one of those sample rates.
Value::List mp3_bitrates_kbps(int sample_rate);

/// LAME at a constant bit rate, and mpg123. A packet is one frame.
std::unique_ptr<FrameCodec> make_mp3(int sample_rate, int bitrate_kbps);

/// The wideband speech codec of Bluetooth's Hands-Free Profile: 57 bytes for each 7.5 ms.
std::unique_ptr<FrameCodec> make_msbc();

/// libvorbis at a variable bit rate, with `quality` from -1 to 10 as in oggenc.
std::unique_ptr<FrameCodec> make_vorbis(int sample_rate, double quality);

}  // namespace badline::detail
