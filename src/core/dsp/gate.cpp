#include "dsp/gate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "dsp/vector_math.hpp"

namespace badline::detail {

// In one pass, with a fixed number of partial sums that compilers keep in vectors. Counting from
// the first sample keeps a large offset from swamping the result.
double block_variance(std::span<const float> samples) {
  constexpr std::size_t partials = 8;
  const float origin = samples[0];
  std::array<float, partials> sums{};
  std::array<float, partials> squares{};
  const auto add = [&](std::size_t partial, float sample) {
    sums[partial] += sample - origin;
    squares[partial] += (sample - origin) * (sample - origin);
  };
  std::size_t start = 0;
  for (; start + partials <= samples.size(); start += partials) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < partials; ++i) add(i, samples[start + i]);
  }
  for (const float sample : samples.subspan(start)) add(0, sample);
  const auto size = static_cast<double>(samples.size());
  const double mean = std::accumulate(sums.begin(), sums.end(), 0.0) / size;
  return std::accumulate(squares.begin(), squares.end(), 0.0) / size - mean * mean;
}

NoiseGate::NoiseGate(const Settings& settings, int sample_rate)
    : threshold_power_(settings.threshold_power),
      closed_gain_(settings.closed_gain),
      hold_(std::lround(settings.hold_ms * sample_rate / 1000)),
      counts_(sample_rate / 100),
      gains_(counts_.size()),
      gain_(closed_gain_) {
  const auto slope = [&](double ms) {
    return static_cast<float>((1 - closed_gain_) / std::max(1.0, ms * sample_rate / 1000));
  };
  rise_ = slope(settings.attack_ms);
  fall_ = -slope(settings.release_ms);
  std::iota(counts_.begin(), counts_.end(), 1.0F);
}

void NoiseGate::process(std::span<float> block) {
  if (block_variance(block) > threshold_power_) hold_left_ = block.size() + hold_;
  const std::size_t open = std::min(hold_left_, block.size());
  hold_left_ -= open;
  ++blocks_;
  closed_blocks_ += open == 0;
  move_gain(block.first(open), 1, rise_);
  move_gain(block.subspan(open), closed_gain_, fall_);
}

void NoiseGate::move_gain(std::span<float> samples, float target, float slope) {
  if (samples.empty()) return;
  if (gain_ != target) {
    const auto on_the_way = static_cast<std::size_t>(std::max(0.0F, (target - gain_) / slope));
    const auto ramp = std::span(gains_).first(std::min(on_the_way, samples.size()));
    std::ranges::fill(ramp, gain_);
    add_scaled(ramp, std::span(counts_).first(ramp.size()), slope);
    multiply(samples.first(ramp.size()), ramp.data());
    samples = samples.subspan(ramp.size());
    gain_ = samples.empty() ? ramp.back() : target;
  }
  if (gain_ != 1) scale(samples, gain_);
}

Value::Map NoiseGate::measurements() const {
  const auto blocks = static_cast<double>(std::max<std::size_t>(blocks_, 1));
  return {{"closed_share", static_cast<double>(closed_blocks_) / blocks}};
}

}  // namespace badline::detail
