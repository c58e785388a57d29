#include "badline/pauses.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "badline/samples.hpp"
#include "base/fail.hpp"
#include "dsp/vector_math.hpp"

namespace badline {
namespace {

/// Where the energy under a triangle of 0.3 s is least. That is longer than the closure of a stop
/// consonant, and the triangle finds the middle of a shorter pause.
std::size_t quietest_point(std::span<const float> samples, std::size_t hop, SampleRange allowed) {
  constexpr std::ptrdiff_t reach = 15;
  const std::ptrdiff_t points = allowed.size() / hop + 1;
  const auto sample_at = [&](std::ptrdiff_t frame) {
    return std::clamp<std::ptrdiff_t>(allowed.start + (frame - reach) * hop, 0, samples.size());
  };
  std::vector<double> energies(points + 2 * reach);
  for (std::ptrdiff_t frame = 0; frame < std::ssize(energies); ++frame) {
    energies[frame] = detail::sum_of_squares(
        samples.subspan(sample_at(frame), sample_at(frame + 1) - sample_at(frame)));
  }
  double least = std::numeric_limits<double>::infinity();
  std::ptrdiff_t best = points - 1;
  for (std::ptrdiff_t point = points - 1; point >= 0; --point) {
    double energy = 0;
    for (std::ptrdiff_t i = 0; i < 2 * reach; ++i) {
      energy += energies[point + i] * (2 * reach - std::abs(2 * (i - reach) + 1));
    }
    if (energy < least) {
      least = energy;
      best = point;
    }
  }
  return allowed.start + best * hop;
}

}  // namespace

std::vector<SampleRange> cut_at_pauses(std::span<const float> samples, int sample_rate,
                                       double max_duration_s) {
  constexpr double shortest_s = 0.1;
  check_sample_rate(sample_rate);
  if (!(max_duration_s >= shortest_s)) {
    detail::fail("max_duration_s is {}; give {} or more", max_duration_s, shortest_s);
  }
  const auto longest =
      static_cast<std::size_t>(std::min<double>(max_duration_s * sample_rate, samples.size()));
  std::vector<SampleRange> pieces;
  for (std::size_t start = 0; start < samples.size(); start = pieces.back().end) {
    std::size_t end = samples.size();
    if (end - start > longest) {
      end = quietest_point(samples, sample_rate / 100,
                           {start + longest / 3, std::min(start + longest, end - longest / 10)});
    }
    pieces.push_back({start, end});
  }
  return pieces;
}

}  // namespace badline
