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

/// Scales down samples that exceed full scale. Returns the gain in dB, which is 0 if they fit.
/// Throws AudioError if one is not finite.
double fit_full_scale(std::span<float> samples);

/// The mean power while someone speaks, by ITU-T P.56 method B. 0 for silence.
double active_speech_power(std::span<const float> samples, int sample_rate);

}  // namespace badline::detail
