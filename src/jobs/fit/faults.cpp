#include "fit/faults.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "dsp/fft.hpp"
#include "dsp/vector_math.hpp"
#include "fit/talk.hpp"

namespace badline::detail::matching {
namespace {

/// Both laws are a leading bit, four more and a half step. Mu-law has that after a bias of 132.
bool is_companded_level(unsigned magnitude) {
  const int shift = static_cast<int>(std::bit_width(magnitude)) - 6;
  return std::countr_zero(magnitude) == shift;
}

/// Each 0.1 s holds whole cycles of either mains. This adds up those of each second, with the
/// quietest counting most, and gives the mean power at each multiple of 10 Hz.
std::vector<double> steady_tones(std::span<const float> samples, int sample_rate, int& seconds) {
  constexpr std::size_t tones = 51;
  const std::size_t cycle = sample_rate / 10;
  std::vector<double> powers(tones);
  const std::vector<float> zeros(cycle);
  AlignedFloats in(2 * cycle);
  AlignedFloats out(2 * cycle);
  for (; samples.size() >= 10 * cycle; samples = samples.subspan(10 * cycle)) {
    std::vector<float> sum(cycle);
    double weights = 0;
    for (std::size_t i = 0; i < 10; ++i) {
      const auto part = samples.subspan(i * cycle, cycle);
      const double power = sum_of_squares(part) / static_cast<double>(cycle);
      if (power < 1e-9) continue;
      add_scaled(sum, part, static_cast<float>(1 / power));
      weights += 1 / power;
    }
    if (weights == 0) continue;
    scale(sum, static_cast<float>(1 / (weights * static_cast<double>(cycle))));
    interleave(sum, zeros.data(), in.data());
    Fft::of_size(cycle).forward(in.data(), out.data());
    // Seconds with no pause would drown the rest, so each counts by how quiet it is.
    for (std::size_t i = 1; i < tones; ++i) {
      powers[i] += 2 * weights * sum_of_squares(out.span().subspan(2 * i, 2));
    }
    powers[0] += weights;
    ++seconds;
  }
  for (std::size_t i = 1; i < tones && seconds > 0; ++i) powers[i] /= powers[0];
  return powers;
}

}  // namespace

Companding find_companding(std::span<const float> samples) {
  int seen = 0;
  int mu = 0;
  int a = 0;
  for (const float sample : samples) {
    const float magnitude = std::abs(sample) * 32768;
    // Small levels lie so close together that other audio falls on them too.
    if (magnitude < 256 || magnitude > 32768) continue;
    const auto whole = static_cast<unsigned>(magnitude);
    const bool is_whole = static_cast<float>(whole) == magnitude;
    mu += is_whole && is_companded_level(whole + 132);
    a += is_whole && is_companded_level(whole);
    if (++seen == 4000) break;
  }
  // Concealed packets are not on the levels.
  const int most = std::max(seen * 3 / 4, 50);
  return mu > most ? Companding::mu : a > most ? Companding::a : Companding::not_shown;
}

double clipped_share(std::span<const float> samples) {
  const float highest = peak(samples);
  std::size_t at_peak = 0;
  std::size_t below = 0;
  for (std::size_t start = 0; start < samples.size(); start += 256) {
    const auto part = samples.subspan(start, std::min<std::size_t>(256, samples.size() - start));
    if (peak(part) < 0.9F * highest) continue;
    for (const float sample : part) {
      const float share = std::abs(sample) / highest;
      at_peak += share >= 0.99F;
      below += share >= 0.9F && share < 0.99F;
    }
  }
  const bool piles_up = at_peak >= 6 && at_peak > below;
  return piles_up ? static_cast<double>(at_peak) / static_cast<double>(samples.size()) : 0;
}

Dropouts find_dropouts(std::span<const float> block_powers, double speech_power) {
  constexpr std::size_t shortest = 4;
  constexpr std::size_t longest = 150;
  constexpr std::size_t edge = 2;  // A filter after the loss blurs this many blocks.
  constexpr std::size_t side = 5;
  constexpr double block_ms = 1000.0 / blocks_per_second;
  const std::size_t size = block_powers.size();
  std::vector<double> sums(size + 1);
  for (std::size_t i = 0; i < size; ++i) sums[i + 1] = sums[i] + block_powers[i];
  const auto mean = [&](std::size_t start, std::size_t count) {
    return (sums[start + count] - sums[start]) / static_cast<double>(count);
  };

  Dropouts found;
  double loud_blocks = 0;
  double onsets = 0;
  double lengths = 0;
  double ends = 0;
  for (std::size_t i = 2 * side + edge; i + shortest + edge + side <= size; ++i) {
    const double before = mean(i - edge - side, side);
    const bool is_loud = before > speech_power / 16;
    loud_blocks += is_loud;
    const double inside = mean(i, shortest);
    // The hardest stop of a voice or a suppressor falls by about 35 dB in that time.
    if (inside * 6000 >= mean(i - 2 * edge, edge)) continue;
    if (before * 6 < mean(i - edge - 2 * side, side)) continue;  // A gate's fade.
    const double limit = std::max(inside * 10, before * 1e-6);
    std::size_t end = i + shortest;
    while (end + edge + side < size && end <= i + longest && block_powers[end] <= limit) ++end;
    const double gap = mean(i, end - i);
    const bool returns = end <= i + longest && mean(end + edge - 1, side) > 100 * gap;
    onsets += is_loud;
    if (returns) found.holes.push_back({i - edge, end + edge});
    if (returns && is_loud) {
      // Half of the block at either end was lost too.
      lengths += static_cast<double>(end - i + 1);
      ++ends;
    }
    i = returns ? end + edge : i + side + edge;
  }
  if (ends == 0) return {};
  const double lost = onsets * lengths / ends;
  found.share = lost / (lost + loud_blocks);
  found.mean_ms = block_ms * lengths / ends;
  return found;
}

std::optional<Hum> find_hum(std::span<const float> samples, int sample_rate) {
  int seconds = 0;
  const std::vector<double> tones = steady_tones(samples, sample_rate, seconds);
  if (seconds < 3) return std::nullopt;
  std::optional<Hum> strongest;
  for (const int step : {5, 6}) {
    Hum hum{10 * step};
    int standing_out = 0;
    for (int tone = step; tone <= 8 * step; tone += step) {
      // The middle two, since a neighbour may be the other mains, or rumble.
      std::array beside = {tones[tone - 2], tones[tone - 1], tones[tone + 1], tones[tone + 2]};
      std::ranges::sort(beside);
      const double around = (beside[1] + beside[2]) / 2;
      if (tones[tone] <= 6 * around) continue;
      hum.power += tones[tone] - around;
      // A held vowel can give one such tone, but not so clear a one.
      standing_out += tones[tone] > 20 * around ? 2 : 1;
    }
    if (standing_out >= 2 && (!strongest || hum.power > strongest->power)) strongest = hum;
  }
  return strongest;
}

}  // namespace badline::detail::matching
