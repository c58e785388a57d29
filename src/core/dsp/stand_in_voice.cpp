#include "dsp/stand_in_voice.hpp"

#include <algorithm>
#include <cmath>

#include "base/cache.hpp"
#include "dsp/convolve.hpp"
#include "dsp/curve_filter.hpp"
#include "dsp/levels.hpp"
#include "dsp/noise.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

/// Power per hertz: the long-term average of Byrne et al. (1994), with the lighter bass of speech
/// that is not recorded from 20 cm.
constexpr CurvePoint mean_speech_spectrum[] = {{60, -22},   {120, -3},   {250, 0},    {500, -2},
                                               {1000, -12}, {2000, -19}, {4000, -25}, {8000, -32}};

/// At an active power of 1.
struct StandInVoice {
  explicit StandInVoice(int rate) : samples(5 * rate) {
    constexpr double syllable_s = 0.4;
    constexpr double voiced_s = 0.3;
    constexpr double pause_from_s = 2;
    constexpr double pause_to_s = 3.6;
    constexpr double edge_s = 0.02;
    // The pitch glides over an octave, so that the harmonics leave no frequency out.
    double phase = 1;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double time_s = static_cast<double>(i) / rate;
      phase += (100 + 200 * std::abs(std::fmod(time_s / 1.7, 1) - 0.5)) / rate;
      if (phase < 1) continue;
      phase -= 1;
      if (time_s >= pause_from_s && time_s < pause_to_s) continue;
      const double within_s = std::fmod(time_s, syllable_s);
      samples[i] = static_cast<float>(std::clamp((voiced_s - within_s) / edge_s, 0.0, 1.0));
    }
    const auto gain_db = [](double hz) {
      if (hz < 30) return -200.0;
      return read_curve(mean_speech_spectrum, hz,
                        [](double from, double to, double at) { return std::lerp(from, to, at); });
    };
    const std::vector<float> taps = windowed_filter(gain_db, 64, rate);
    samples = convolved(samples, taps, taps.size() / 2);
    subtract(samples, mean_of(samples));

    std::vector<float> hiss(samples.size());
    Random random(0);
    GaussianSource(random).fill(hiss);
    add_scaled(samples, hiss, static_cast<float>(std::sqrt(mean_power(samples) * 3e-5)));
    scale(samples, static_cast<float>(1 / std::sqrt(measure_active_speech(samples, rate).power)));
  }

  std::size_t bytes() const { return samples.size() * sizeof(float); }

  std::vector<float> samples;
};

}  // namespace

std::vector<float> stand_in_voice(int sample_rate, double level_dbov) {
  static auto& voices = *new Cache<int, StandInVoice>(std::size_t{4} << 20);
  std::vector<float> voice =
      voices.get(sample_rate, [&] { return StandInVoice(sample_rate); })->samples;
  scale(voice, static_cast<float>(db_to_amplitude(level_dbov)));
  return voice;
}

}  // namespace badline::detail
