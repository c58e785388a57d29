#include "fit/marks.hpp"

#include <cmath>

#include "base/fail.hpp"

namespace badline {

std::span<const MarkType> mark_types() {
  static const std::vector<MarkType> types = [] {
    std::vector<MarkType> all = {
        {"level_dbov", "The active speech level of ITU-T P.56", 2, 2},
        {"crest_db", "The highest sample over that level", 0.5, 1.5},
        {"swing_db", "Loud syllables over middling ones", 0.5, 1},
        {"low_edge_hz", "Where speech begins, 15 dB under its usual slope", 1, 50},
        {"high_edge_hz", "Where the sound ends, by the same rule", 1, 200},
        {"speech_edge_hz", "Where speech ends, if steady noise goes on above it", 1, 200},
        {"snr_db", "Speech over the noise, also where a gate hides that in pauses", 1, 3},
        {"pause_depth_db", "The speech level over the quietest pauses, up to 75", 2, 3},
        {"fade_db", "The speech level over what is left 0.1 s after a word", 1, 3},
        {"pause_low_db", "Pauses from 60 to 200 Hz, against 300 to 3000 Hz", 0.5, 3},
        {"pause_slope_db", "Their slope per octave, from 300 to 3000 Hz", 0.5, 1},
        {"pause_high_db", "Pauses from 3400 to 3700 Hz, against 300 to 3000 Hz", 0.5, 3},
        {"clipped_percent", "Samples that pile up at the peak", 0.5, 0.2},
        {"dropout_percent", "Time lost to sudden silence in speech", 1, 1},
        {"dropout_ms", "The mean length of a dropout"},
        {"hum_db", "The speech level over mains hum, where there is any", 0.5, 10},
        {"hum_hz", "The mains frequency"}};
    for (const int hz : detail::matching::band_hz) {
      all.push_back({fmt::format("band_{}_db", hz),
                     fmt::format("Speech around {} Hz, against 460 to 2300 Hz", hz), 0.4, 3});
    }
    return all;
  }();
  return types;
}

std::vector<double> detail::matching::column(Stretches stretches, std::size_t index) {
  std::vector<double> values;
  for (const MarkedStretch& stretch : stretches) {
    if (!std::isnan(stretch.marks[index])) values.push_back(stretch.marks[index]);
  }
  return values;
}

}  // namespace badline
