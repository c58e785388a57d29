#include "badline/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <string_view>

#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "metrics/scorer.hpp"

namespace badline {
namespace {

constexpr double normal_975 = 1.959963984540054;

/// The 97.5% point of Student's t: tabled to 4, then Abramowitz and Stegun's 26.7.5.
double student_975(double freedom) {
  constexpr double tabled[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706};
  if (freedom < 5) {
    const int below = static_cast<int>(freedom);
    const double share = (1.0 / below - 1 / freedom) * below * (below + 1);
    return std::lerp(tabled[below - 1], tabled[below], share);
  }
  constexpr double z = normal_975;
  constexpr double s = z * z;
  constexpr double first = z * (s + 1) / 4;
  constexpr double second = z * ((5 * s + 16) * s + 3) / 96;
  constexpr double third = z * (((3 * s + 19) * s + 17) * s - 15) / 384;
  return z + (first + (second + third / freedom) / freedom) / freedom;
}

double quantile_of(const std::vector<double>& sorted, double share) {
  const double place = std::clamp(share * (sorted.size() + 1) - 1, 0.0, sorted.size() - 1.0);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - below);
}

/// Which unit each clip is in. Speakers are numbered by name, so that row order changes nothing.
std::vector<std::size_t> resampling_units(std::span<const std::string> speakers, std::size_t clips,
                                          Bootstrap& result) {
  std::map<std::string_view, std::size_t> named;
  for (const std::string& speaker : speakers) {
    if (!speaker.empty()) named[speaker];
  }
  result.over_speakers = named.size() > 1;
  if (result.over_speakers) {
    for (auto& entry : named) entry.second = result.units++;
  }
  std::vector<std::size_t> units(clips);
  for (std::size_t clip = 0; clip < clips; ++clip) {
    const bool has_speaker = result.over_speakers && !speakers[clip].empty();
    units[clip] = has_speaker ? named[speakers[clip]] : result.units++;
  }
  return units;
}

/// Counts are padded with zeros to whole blocks, whose fixed length lets compilers use vectors.
constexpr std::size_t sum_block = 64;

/// How often each unit is drawn. A count of 256 is far less likely than a fault in the hardware.
std::vector<std::uint8_t> draw_weights(std::uint64_t seed, std::uint64_t units) {
  std::vector<std::uint8_t> weights(units + sum_block);
  Random random(seed);
  for (std::uint64_t drawn = 0; drawn < units; drawn += 2) {
    const std::uint64_t bits = random.bits();
    ++weights[(bits >> 32) * units >> 32];
    if (drawn + 1 < units) ++weights[(bits & 0xFFFFFFFF) * units >> 32];
  }
  return weights;
}

/// In whole numbers, so that it is the same in any order and at any vector width.
double weighted_sum(const std::vector<std::uint32_t>& values, const auto& weights) {
  std::uint64_t sum = 0;
  for (std::size_t start = 0; start < values.size(); start += sum_block) {
    for (std::size_t i = 0; i < sum_block; ++i)
      sum += std::uint64_t{values[start + i]} * weights[start + i];
  }
  return static_cast<double>(sum);
}

}  // namespace

Interval Resampled::interval() const {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> sorted = draws;
  std::erase_if(sorted, [](double draw) { return std::isnan(draw); });
  if (effective_units <= 1 || sorted.empty()) return {value, unknown, unknown};
  std::ranges::sort(sorted);
  // Resampling n units understates their variance by (n - 1) / n, and takes it as known.
  const double units = std::max(effective_units, 2.0);
  const double widening = std::sqrt(units / (units - 1)) * student_975(units - 1) / normal_975;
  const auto end = [&](double share) {
    return value + widening * (quantile_of(sorted, share) - value);
  };
  return {value, end(0.025), end(0.975)};
}

Resampled operator-(const Resampled& a, const Resampled& b) {
  if (a.draws.size() != b.draws.size()) detail::fail("the rates come from different bootstraps");
  Resampled change{a.value - b.value, a.draws, std::min(a.effective_units, b.effective_units)};
  for (std::size_t i = 0; i < b.draws.size(); ++i) change.draws[i] -= b.draws[i];
  return change;
}

Resampled macro_average(std::span<const Resampled> rates) {
  if (rates.empty()) detail::fail("an average needs at least one rate");
  Resampled mean{0, std::vector<double>(rates[0].draws.size()), rates[0].effective_units};
  for (const Resampled& rate : rates) {
    mean.value += rate.value / rates.size();
    mean.effective_units = std::min(mean.effective_units, rate.effective_units);
    for (std::size_t i = 0; i < mean.draws.size(); ++i) {
      mean.draws[i] += rate.draws.at(i) / rates.size();
    }
  }
  return mean;
}

Bootstrap bootstrap(std::span<const ErrorCounts> counts, std::span<const std::string> speakers,
                    const BootstrapOptions& options) {
  constexpr std::size_t min_resamples = 100;
  constexpr std::size_t max_resamples = 1'000'000;
  if (options.resamples < min_resamples || options.resamples > max_resamples) {
    detail::fail("resamples is {}; give {} to {}", options.resamples, min_resamples, max_resamples);
  }
  Bootstrap result;
  if (counts.empty()) return result;
  const std::size_t clips = speakers.empty() ? counts[0].errors.size() : speakers.size();
  const std::vector<std::size_t> units = resampling_units(speakers, clips, result);

  const std::vector<std::uint32_t> zeros((result.units / sum_block + 1) * sum_block);
  std::vector<ErrorCounts> by_unit(counts.size(), {zeros, zeros});
  for (const ErrorCounts& each : counts) {
    if (each.errors.size() != clips || each.lengths.size() != clips) {
      detail::fail("a bootstrap needs errors, lengths and speakers for the same {} clips", clips);
    }
    auto& [errors, lengths] = by_unit[result.rates.size()];
    for (std::size_t clip = 0; clip < clips; ++clip) {
      errors[units[clip]] += each.errors[clip];
      lengths[units[clip]] += each.lengths[clip];
    }
    const double length = std::accumulate(lengths.begin(), lengths.end(), 0.0);
    // Kish's effective sample size: a few long speakers count for less than their number.
    result.rates.push_back(
        {detail::rate_of(std::accumulate(errors.begin(), errors.end(), 0.0), length),
         std::vector<double>(options.resamples),
         length > 0 ? length * length / weighted_sum(lengths, lengths) : 0});
  }
  detail::parallel_for(options.resamples, options.threads, [&](std::size_t draw) {
    const auto weights = draw_weights(derive_seed(options.seed, draw), result.units);
    for (std::size_t i = 0; i < by_unit.size(); ++i) {
      result.rates[i].draws[draw] = detail::rate_of(weighted_sum(by_unit[i].errors, weights),
                                                    weighted_sum(by_unit[i].lengths, weights));
    }
  });
  return result;
}

double paired_p_value(std::span<const std::int64_t> changes) {
  constexpr std::ptrdiff_t most_exact_clips = 1000;
  std::int64_t rises = 0;
  std::int64_t falls = 0;
  double squares = 0;
  for (const std::int64_t change : changes) {
    (change > 0 ? rises : falls) += std::abs(change);
    squares += static_cast<double>(change) * change;
  }
  if (std::ssize(changes) - std::ranges::count(changes, 0) > most_exact_clips) {
    return std::erfc(std::abs(rises - falls) / std::sqrt(2 * squares));
  }
  // The chance, over all choices of signs, of each total of the rarer sign up to the one seen.
  std::vector<double> chances(std::min(rises, falls) + 1);
  chances[0] = 1;
  for (const std::int64_t change : changes) {
    const std::int64_t size = std::abs(change);
    for (std::int64_t total = std::ssize(chances) - 1; size > 0 && total >= 0; --total) {
      chances[total] = (chances[total] + (total >= size ? chances[total - size] : 0)) / 2;
    }
  }
  return std::min(1.0, 2 * std::accumulate(chances.begin(), chances.end(), 0.0));
}

}  // namespace badline
