#pragma once

#include <span>
#include <string>

namespace badline::detail {

/// A BMP file of 256 colours, which span 70 dB up to `top_db`. A full-scale tone is near 0 dB.
std::string spectrogram_bmp(std::span<const float> samples, int sample_rate, double top_db);

}  // namespace badline::detail
