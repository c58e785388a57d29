#include "dsp/conceal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dsp/vector_math.hpp"

namespace badline::detail {

Concealer::Concealer(int sample_rate)
    : rate_(sample_rate),
      history_(rate_ / 25),
      played_(4 * history_),
      played_end_(history_),
      correlations_(3 * rate_ / 200 - rate_ / 200 + 1) {
  for (Gap& gap : gaps_) gap.cycle.reserve(3 * rate_ / 200);
}

void Concealer::pass(std::span<float> samples) {
  if (samples.empty()) return;
  in_gap_ = false;
  for (Gap& gap : gaps_) {
    const std::size_t end = std::min(gap.length + gap.blend, gap.age + samples.size());
    for (std::size_t i = gap.age; i < end; ++i) {
      float& sample = samples[i - gap.age];
      sample = std::lerp(filling(gap, i), sample, gap.ramp(i - gap.length));
    }
  }
  remember(samples);
}

void Concealer::fill(std::span<float> samples) {
  if (samples.empty()) return;
  if (!std::exchange(in_gap_, true)) open_gap();
  for (float& sample : samples) sample = filling(gaps_.back(), gaps_.back().length++);
  remember(samples);
}

void Concealer::fill_frame(std::span<float> frame) {
  Gap& gap = gaps_.back();
  if (in_gap_) gap.age = gap.length = std::min(gap.length, 60 * rate_ / 1000);
  fill(frame);
}

/// The lag, from 5 to 15 ms, at which the 20 ms before `end` best match what came earlier.
std::size_t Concealer::pitch_period(const float* end) {
  const std::size_t window = rate_ / 50;
  const std::size_t longest = 3 * rate_ / 200;
  const float* const earliest = end - window - longest;
  std::ranges::fill(correlations_, 0.0F);  // The longest lag first.
  for (std::size_t i = 0; i < window; ++i) {
    add_scaled(correlations_, {earliest + i, correlations_.size()}, (end - window)[i]);
  }
  std::size_t best_lag = longest;
  double best = 0;
  for (std::size_t i = 0; i < correlations_.size(); ++i) {
    const double match =
        correlations_[i] / std::sqrt(sum_of_squares({earliest + i, window}) + 1e-30);
    if (match > best) {
      best = match;
      best_lag = longest - i;
    }
  }
  return best_lag;
}

// The cycle's end is eased into what preceded its start, so that it loops without a click. The gap
// itself opens with the step between the last real sample and that eased one, dying away.
void Concealer::open_gap() {
  std::rotate(gaps_.begin(), gaps_.begin() + 1, gaps_.end());
  Gap& gap = gaps_.back();
  const float* const now = played_.data() + played_end_;
  const std::size_t period = pitch_period(now);
  gap.blend = period / 4 + 1;
  gap.cycle.assign(now - period, now);
  for (std::size_t i = 0; i < gap.blend; ++i) {
    float& sample = gap.cycle[period - gap.blend + i];
    sample = std::lerp(sample, (now - period - gap.blend)[i], gap.ramp(i));
  }
  gap.step = now[-1] - gap.cycle.back();
  gap.length = gap.age = 0;
}

float Concealer::filling(const Gap& gap, std::size_t i) const {
  const float ms = 1000.0F * static_cast<float>(i) / static_cast<float>(rate_);
  const float fill = gap.cycle[i % gap.cycle.size()] * std::clamp((60 - ms) / 50, 0.0F, 1.0F);
  return i < gap.blend ? fill + gap.step * (1 - gap.ramp(i)) : fill;
}

void Concealer::remember(std::span<const float> samples) {
  for (Gap& gap : gaps_) gap.age += samples.size();
  samples = samples.last(std::min(samples.size(), history_));
  if (played_end_ + samples.size() > played_.size()) {
    std::copy_n(&played_[played_end_ - history_], history_, played_.begin());
    played_end_ = history_;
  }
  std::ranges::copy(samples, &played_[played_end_]);
  played_end_ += samples.size();
}

}  // namespace badline::detail
