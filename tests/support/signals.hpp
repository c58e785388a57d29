#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/graph.hpp"

// Test signals, and measurements of them that share no code with the library.
namespace badline::test {

using Samples = std::vector<float>;

/// In memory, from files of 16 kHz with plain headers.
Bank bank_of_wavs(const std::filesystem::path& folder);
const Bank& speech_bank();
/// 7.1 s of real speech at 16 kHz.
const Samples& speech();
Samples tone(double hz, int sample_rate, double seconds = 1, double amplitude = 0.5);
Samples white_noise(std::size_t size, unsigned seed = 1, double deviation = 0.1);

/// A graph of these steps, such as "{type: gain, gain_db: 3}, {type: g711}".
Graph graph_of(std::string_view steps, GraphOptions options = {}, int sample_rate = 16000);
Output run_steps(std::string_view steps, std::span<const float> audio, int sample_rate = 16000,
                 std::string_view id = "clip");

/// Less their mean. The speech above has a DC offset.
Samples centred(Samples samples);

double power_db(std::span<const float> samples);
Samples difference(std::span<const float> a, std::span<const float> b);
/// The power of `clean` over that of what `noisy` adds to it.
double snr_db(std::span<const float> clean, std::span<const float> noisy);
/// Without the first and last quarter, where filters settle.
std::span<const float> middle(std::span<const float> samples);

struct ToneFit {
  double level_db;  ///< Relative to the default amplitude of `tone`.
  double rest_db;   ///< Of all else, on the same scale.
};
/// Fits a sine to the middle of the samples, by least squares.
ToneFit fit_tone(std::span<const float> samples, double hz, int sample_rate);

/// The mean power per hertz in a band, by Welch's method, in dB on a scale of its own.
double band_density_db(std::span<const float> samples, double low_hz, double high_hz,
                       int sample_rate);

/// By how many samples `output` trails `input`, at the peak of their cross-correlation.
int lag(std::span<const float> input, std::span<const float> output, int max_lag = 200);

/// From the slope of Schroeder's backward integral between -5 and -35 dB.
double schroeder_rt60_s(std::span<const float> response, int sample_rate);

/// Writes a 16-bit WAV file at 16 kHz.
void save_channels(const std::filesystem::path& path, const std::vector<Samples>& channels);

/// A headerless file of little-endian 16-bit samples.
Samples read_raw_vector(const std::filesystem::path& path);

}  // namespace badline::test
