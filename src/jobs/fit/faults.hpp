// The marks that a line leaves in the waveform itself.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "badline/pauses.hpp"
#include "badline/profile.hpp"

namespace badline::detail::matching {

/// The law of G.711 on whose levels the samples lie. Any later filter or gain wipes that out.
Companding find_companding(std::span<const float> samples);

/// The share of samples at either peak, if more are there than in the tenth below it.
double clipped_share(std::span<const float> samples);

struct Dropouts {
  double share = 0;
  std::optional<double> mean_ms;
  std::vector<SampleRange> holes;  ///< In blocks of 2 ms. Those in pauses too.
};
/// Sudden silence of 8 to 300 ms. Its rate is counted in loud speech, which never stops so fast.
Dropouts find_dropouts(std::span<const float> block_powers, double speech_power);

struct Hum {
  int frequency_hz = 0;
  double power = 0;
};
/// Steady tones at the first eight multiples of 50 or 60 Hz. It takes three seconds of audio.
std::optional<Hum> find_hum(std::span<const float> samples, int sample_rate);

}  // namespace badline::detail::matching
