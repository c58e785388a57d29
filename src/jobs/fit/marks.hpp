#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "badline/profile.hpp"

namespace badline::detail::matching {

/// Where the long-term spectrum is measured, which is also where a fitted curve has its points.
inline constexpr std::array band_hz = {60,   120,  180,  250,  340,  460,  650,
                                       900,  1300, 1800, 2300, 2800, 3100, 3350,
                                       3550, 3700, 4400, 5200, 6000, 6800, 7500};
/// Those of 8 kHz audio come first.
inline constexpr std::size_t narrow_bands = 16;
/// Bands are measured against the mean of those that every line carries: 460 to 2300 Hz.
inline constexpr std::size_t first_core_band = 5;
inline constexpr std::size_t core_bands = 6;
inline constexpr double emptiest_band_db = -50;
inline constexpr double deepest_pause_db = 75;

/// Places in `mark_types()`.
namespace mark {
enum : std::size_t {
  level_dbov,
  crest_db,
  swing_db,
  low_edge_hz,
  high_edge_hz,
  speech_edge_hz,
  snr_db,
  pause_depth_db,
  fade_db,
  pause_low_db,
  pause_slope_db,
  pause_high_db,
  clipped_percent,
  dropout_percent,
  dropout_ms,
  hum_db,
  hum_hz,
  first_band,
  count = first_band + band_hz.size()
};
}  // namespace mark

using Stretches = std::span<const MarkedStretch>;

/// One mark of each stretch that has it.
std::vector<double> column(Stretches stretches, std::size_t index);

}  // namespace badline::detail::matching
