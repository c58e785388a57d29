#include "dsp/levels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/fail.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

constexpr double smoothing_s = 0.03;
constexpr double hangover_s = 0.2;
constexpr double margin_db = 15.9;

/// The rectified signal through two smoothers, one value per `step` samples. The smoothers are so
/// slow that steps of a millisecond lose nothing.
std::vector<float> speech_envelope(std::span<const float> samples, int sample_rate,
                                   std::size_t step, float offset) {
  const double kept = std::exp(-static_cast<double>(step) / (sample_rate * smoothing_s));
  std::vector<float> envelope;
  envelope.reserve(samples.size() / step + 1);
  double once = 0;
  double twice = 0;
  for (std::size_t start = 0; start < samples.size(); start += step) {
    const auto part = samples.subspan(start, std::min(step, samples.size() - start));
    float sum = 0;
    for (const float sample : part) sum += std::abs(sample - offset);
    once = kept * once + (1 - kept) * sum / static_cast<double>(part.size());
    twice = kept * twice + (1 - kept) * once;
    envelope.push_back(static_cast<float>(twice));
  }
  return envelope;
}

double active_share(std::span<const float> envelope, double threshold, std::size_t hangover) {
  std::size_t active = 0;
  std::size_t quiet_for = hangover;
  for (const float level : envelope) {
    quiet_for = level >= threshold ? 0 : quiet_for + 1;
    active += quiet_for <= hangover;
  }
  return static_cast<double>(active) / static_cast<double>(envelope.size());
}

/// The mean power about `offset`. It goes a piece at a time, since a second copy of a clip costs
/// more than most steps.
double power_about(std::span<const float> samples, double offset) {
  if (offset == 0) return mean_power(samples);
  std::array<float, 4096> buffer;
  double energy = 0;
  for (std::size_t i = 0; i < samples.size(); i += buffer.size()) {
    const std::span piece(buffer.data(), std::min(buffer.size(), samples.size() - i));
    std::copy_n(&samples[i], piece.size(), piece.data());
    subtract(piece, offset);
    energy += sum_of_squares(piece);
  }
  return energy / static_cast<double>(samples.size());
}

double active_power(std::span<const float> samples, int sample_rate, double offset = 0) {
  const double power = power_about(samples, offset);
  if (power == 0) return 0;
  const std::size_t step = sample_rate / 1000;
  const std::vector<float> envelope = speech_envelope(samples, sample_rate, step, offset);
  const std::size_t hangover = std::lround(hangover_s * sample_rate / static_cast<double>(step));

  // The active level lies the margin above the threshold that measures it. As in the standard, the
  // thresholds are powers of two, with interpolation between the two around that point.
  double level_db = power_to_db(power);
  double threshold = std::exp2(std::ceil(std::log2(db_to_amplitude(level_db - margin_db))) - 2);
  for (double excess_db = 0;; threshold *= 2) {
    const double share = active_share(envelope, threshold, hangover);
    if (share == 0) return db_to_power(level_db);  // A click, too short to raise the envelope.
    const double next_db = power_to_db(power / share);
    const double next_excess_db = next_db - amplitude_to_db(threshold) - margin_db;
    if (next_excess_db <= 0) {
      return db_to_power(std::lerp(level_db, next_db, excess_db / (excess_db - next_excess_db)));
    }
    level_db = next_db;
    excess_db = next_excess_db;
  }
}

}  // namespace

double db_to_amplitude(double db) { return std::pow(10.0, db / 20); }
double db_to_power(double db) { return std::pow(10.0, db / 10); }
double amplitude_to_db(double amplitude) { return 20 * std::log10(amplitude); }
double power_to_db(double power) { return 10 * std::log10(power); }

double mean_power(std::span<const float> samples) {
  const double energy = sum_of_squares(samples);
  if (!std::isfinite(energy))
    fail<AudioError>("the steps so far made the clip too loud to measure");
  return samples.empty() ? 0 : energy / static_cast<double>(samples.size());
}

bool offset_counts(double mean, double power) {
  static const double share = 1 - db_to_power(-negligible_offset_db);
  return mean * mean > share * power;
}

double mean_of(std::span<const float> samples) {
  if (samples.empty()) return 0;
  const double mean = sum_of(samples) / static_cast<double>(samples.size());
  // Rounding in the sum must not leave a constant with something to amplify.
  return std::abs(mean - samples[0]) < 1e-5 * std::abs(mean) ? samples[0] : mean;
}

void subtract(std::span<float> samples, double offset) {
  if (offset != 0) add_constant(samples, -static_cast<float>(offset));
}

void remove_offset(std::span<float> samples) {
  const double mean = mean_of(samples);
  if (offset_counts(mean, mean_power(samples))) subtract(samples, mean);
}

double offset_beside_silence(std::span<const float> samples) {
  if (std::ranges::adjacent_find(samples, std::not_equal_to()) == samples.end()) return 0;
  const double mean = mean_of(samples);
  return offset_counts(mean, mean_power(samples)) ? mean : 0;
}

double signal_power(std::span<const float> samples) {
  const double power = mean_power(samples);
  const double mean = mean_of(samples);
  return offset_counts(mean, power) ? power_about(samples, mean) : power;
}

float finite_peak(std::span<const float> samples) {
  const float highest = peak(samples);
  if (!std::isfinite(highest)) fail<AudioError>("a step made samples that are NaN or infinite");
  return highest;
}

double fit_full_scale(std::span<float> samples) {
  const float highest = finite_peak(samples);
  if (highest <= 1) return 0;
  const float gain = 32767.0F / 32768 / highest;
  scale(samples, gain);
  return amplitude_to_db(gain);
}

ActiveSpeech measure_active_speech(std::span<const float> samples, int sample_rate) {
  const double power = active_power(samples, sample_rate);
  // An offset fills the pauses, so one that hardly adds power can still move this level.
  const double mean = mean_of(samples);
  if (mean * mean <= 1e-4 * power) return {power};
  const double without = active_power(samples, sample_rate, mean);
  const bool counts =
      without == 0 || std::abs(power_to_db(power / without)) >= negligible_offset_db;
  return counts ? ActiveSpeech{without, mean} : ActiveSpeech{power};
}

Stretch locate_speech(std::span<const float> samples, int sample_rate, double threshold) {
  const double mean = mean_of(samples);
  const double offset = offset_counts(mean, threshold) ? mean : 0;
  const std::size_t frame = sample_rate / 100;
  const auto is_quiet = [&](std::size_t i) {
    return power_about(samples.subspan(i, std::min(frame, samples.size() - i)), offset) <=
           threshold;
  };
  std::size_t first = 0;
  while (first < samples.size() && is_quiet(first)) first += frame;
  if (first >= samples.size()) return {};
  std::size_t last = (samples.size() - 1) / frame * frame;
  while (is_quiet(last)) last -= frame;
  return {static_cast<double>(first) / sample_rate,
          static_cast<double>(std::min(last + frame, samples.size())) / sample_rate};
}

}  // namespace badline::detail
