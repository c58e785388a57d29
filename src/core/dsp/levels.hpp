#pragma once

#include <span>

// Powers are relative to a full-scale square wave, as dBov is.
namespace badline::detail {

double db_to_amplitude(double db);
double db_to_power(double db);
double amplitude_to_db(double amplitude);
double power_to_db(double power);

/// 0 for no samples.
double mean_power(std::span<const float> samples);

/// A DC offset is neither signal nor noise. One that moves a level by less than this is left alone.
inline constexpr double negligible_offset_db = 0.1;

/// Whether samples with this mean have an offset that counts against `power`, which includes it.
bool offset_counts(double mean, double power);
double mean_of(std::span<const float> samples);
void subtract(std::span<float> samples, double offset);
/// Takes out an offset that counts against the samples' own power.
void remove_offset(std::span<float> samples);

/// The offset to take out where silence goes beside the samples, and would make it click. It is 0
/// if it does not count, and for a constant.
double offset_beside_silence(std::span<const float> samples);

/// The mean power without an offset that counts.
double signal_power(std::span<const float> samples);

/// The largest magnitude of what the steps have made. Throws AudioError if it is not finite.
float finite_peak(std::span<const float> samples);

/// Scales down samples that exceed full scale. Returns the gain in dB, which is 0 if they fit.
double fit_full_scale(std::span<float> samples);

struct ActiveSpeech {
  double power = 0;   ///< While someone speaks, by ITU-T P.56 method B. 0 for silence.
  double offset = 0;  ///< What was left out of that, if it counts.
};
ActiveSpeech measure_active_speech(std::span<const float> samples, int sample_rate);

struct Stretch {
  double start_s = 0;
  double end_s = 0;
};
/// From the first to the last 10 ms whose power is above `threshold`.
/// Silence gives 0 for both.
Stretch locate_speech(std::span<const float> samples, int sample_rate, double threshold);

}  // namespace badline::detail
