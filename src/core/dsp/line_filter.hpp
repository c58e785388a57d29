#pragma once

#include <span>

namespace badline::detail {

/// Band-limits 8 kHz audio as a telephone channel does, with no delay: flat from 300 to 3400 Hz,
/// and over 25 dB down at 60 Hz.
void filter_as_phone_line(std::span<float> samples);

}  // namespace badline::detail
