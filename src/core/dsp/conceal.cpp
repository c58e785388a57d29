#include "dsp/conceal.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "dsp/polyphase.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

/// The lag, from 5 to 15 ms, at which the 20 ms before `end` best match what came earlier.
std::size_t pitch_period(const float* end, std::size_t per_second) {
  const std::size_t window = per_second / 50;
  const std::size_t shortest = per_second / 200;
  std::vector<float> correlations(3 * per_second / 200 - shortest + 1);  // The longest lag first.
  const std::size_t longest = shortest + correlations.size() - 1;
  const float* const earliest = end - window - longest;
  for (std::size_t i = 0; i < window; ++i) {
    add_scaled(correlations, {earliest + i, correlations.size()}, (end - window)[i]);
  }
  std::size_t best_lag = longest;
  double best = 0;
  for (std::size_t i = 0; i < correlations.size(); ++i) {
    const double match =
        correlations[i] / std::sqrt(sum_of_squares({earliest + i, window}) + 1e-30);
    if (match > best) {
      best = match;
      best_lag = longest - i;
    }
  }
  return best_lag;
}

}  // namespace

void conceal_gap(std::span<float> samples, std::size_t start, std::size_t end, int sample_rate) {
  const std::size_t history = sample_rate / 25;
  const SampleSource source = zero_padded(samples);
  const float* const now = source(static_cast<std::ptrdiff_t>(start - history), history) + history;
  const std::size_t period = pitch_period(now, sample_rate);
  const std::size_t blend = period / 4 + 1;
  const auto ramp = [&](std::size_t i) { return static_cast<float>(i + 1) / (blend + 1); };

  // The cycle's end is eased into what preceded its start, so that it loops without a click. The
  // gap itself opens with the step between the last real sample and that eased one, dying away.
  std::vector<float> cycle(now - period, now);
  for (std::size_t i = 0; i < blend; ++i) {
    float& sample = cycle[period - blend + i];
    sample = std::lerp(sample, (now - period - blend)[i], ramp(i));
  }
  const float step = now[-1] - cycle.back();

  for (std::size_t i = 0; start + i < std::min(end + blend, samples.size()); ++i) {
    const float ms = 1000.0F * static_cast<float>(i) / static_cast<float>(sample_rate);
    float fill = cycle[i % period] * std::clamp((60 - ms) / 50, 0.0F, 1.0F);
    if (i < blend) fill += step * (1 - ramp(i));
    float& sample = samples[start + i];
    sample = start + i < end ? fill : std::lerp(fill, sample, ramp(start + i - end));
  }
}

}  // namespace badline::detail
