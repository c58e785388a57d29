#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace badline::detail {

/// How many of 250, 500, 1000 Hz and so on lie at or below the Nyquist frequency.
std::size_t octave_bands(int sample_rate);

/// An odd number of symmetric taps, 16 ms or more, with these gains at those frequencies. Between
/// them the gain in dB moves along a smooth step, and beyond them it stays level.
std::vector<float> octave_filter(std::span<const double> gains_db, int sample_rate);

}  // namespace badline::detail
