#include "dialogue/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "badline/random.hpp"

namespace badline::detail {
namespace {

/// The more overlap is asked for, the more changes of speaker share it, which keeps each short.
double chance_of_interrupting(double overlap) {
  return overlap > 0 ? std::min(1.0, 0.25 + 2.5 * overlap) : 0;
}

/// The most overlap that the interrupting changes can hold, if no moment of a turn is in two of
/// them. On a chain, taking all that is left at each change is optimal, from either end.
std::vector<double> fullest_overlaps(std::span<const double> lengths_s,
                                     const std::vector<bool>& interrupts, bool backwards) {
  std::vector<double> left_s(lengths_s.begin(), lengths_s.end());
  std::vector<double> overlaps_s(interrupts.size());
  for (std::size_t n = 0; n < interrupts.size(); ++n) {
    const std::size_t i = backwards ? interrupts.size() - 1 - n : n;
    if (!interrupts[i]) continue;
    overlaps_s[i] = std::min(left_s[i], left_s[i + 1]);
    left_s[i] -= overlaps_s[i];
    left_s[i + 1] -= overlaps_s[i];
  }
  return overlaps_s;
}

double total_s(std::span<const double> times_s) {
  return std::accumulate(times_s.begin(), times_s.end(), 0.0);
}

}  // namespace

std::optional<std::vector<double>> time_turns(std::span<const double> lengths_s,
                                              const DialogueOptions& options, std::uint64_t seed) {
  // What overlaps counts once in the time with speech: share = overlapped / (speech - overlapped).
  const double speech_s = total_s(lengths_s);
  const double wanted_s = speech_s * options.overlap / (1 + options.overlap);

  Random random(seed);
  const std::size_t changes = lengths_s.size() - 1;
  std::vector<bool> interrupts(changes);
  for (std::size_t i = 0; i < changes; ++i) {
    interrupts[i] = random.chance(chance_of_interrupting(options.overlap));
  }
  std::vector<double> forwards_s = fullest_overlaps(lengths_s, interrupts, false);
  const std::size_t first_added = random.below(changes);
  for (std::size_t n = 0; n < changes && total_s(forwards_s) < wanted_s; ++n) {
    interrupts[(first_added + n) % changes] = true;
    forwards_s = fullest_overlaps(lengths_s, interrupts, false);
  }
  const double most_s = total_s(forwards_s);
  if (most_s / (speech_s - most_s) < options.overlap - 0.005) return std::nullopt;

  // A blend of two solutions is one too, and so is any part of it.
  const std::vector<double> backwards_s = fullest_overlaps(lengths_s, interrupts, true);
  const double blend = random.uniform(0.25, 0.75);
  const double part = most_s > wanted_s ? wanted_s / most_s : 1;
  std::vector<double> starts_s = {0};
  for (std::size_t i = 0; i < changes; ++i) {
    const double overlap_s = part * std::lerp(forwards_s[i], backwards_s[i], blend);
    const double pause_s = random.uniform(options.min_pause_s, options.max_pause_s);
    starts_s.push_back(starts_s[i] + lengths_s[i] + (overlap_s > 0 ? -overlap_s : pause_s));
  }
  return starts_s;
}

double expected_duration_s(double speech_s, std::size_t turns, const DialogueOptions& options) {
  const double pauses =
      static_cast<double>(turns - 1) * (1 - chance_of_interrupting(options.overlap));
  return speech_s / (1 + options.overlap) +
         pauses * (options.min_pause_s + options.max_pause_s) / 2;
}

}  // namespace badline::detail
