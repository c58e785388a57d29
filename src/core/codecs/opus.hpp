#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "codecs/frame_codec.hpp"

namespace badline::detail {

struct OpusBandwidth {
  std::string_view name;
  int sample_rate;  ///< The lowest that carries it.
};

/// In libopus's order. Their rates are the ones that it runs at.
inline constexpr std::array<OpusBandwidth, 5> opus_bandwidths = {
    {{"narrow", 8000}, {"medium", 12000}, {"wide", 16000}, {"superwide", 24000}, {"full", 48000}}};

struct OpusSettings {
  int sample_rate = 16000;
  double bitrate_kbps = 0;
  int complexity = 0;
  double frame_ms = 20;
  std::optional<int> bandwidth;  ///< In opus_bandwidths. Without it, libopus chooses.
  bool dtx = false;
  /// The loss rate that in-band FEC should expect; none for no FEC.
  std::optional<double> fec_loss_rate;
};

/// libopus, with the VoIP application and the voice hint.
std::unique_ptr<FrameCodec> make_opus(const OpusSettings& settings);

/// The bandwidth that libopus starts with at these settings.
int opus_first_bandwidth(const OpusSettings& settings);

/// Whether libopus sends any FEC at these settings, as tried on a voice that it makes up.
bool opus_sends_fec(const OpusSettings& settings);

const char* opus_version();

}  // namespace badline::detail
