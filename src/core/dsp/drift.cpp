// A ratio this near 1 has too many phases for a polyphase table. But within a short block the phase
// hardly moves, so one tabled filter and its slope serve for all of it.
#include "dsp/drift.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "dsp/filter_design.hpp"
#include "dsp/polyphase.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t drift_phases = 128;
constexpr std::ptrdiff_t drift_reach = drift_taps / 2 - 1;

/// A fractional delay for the middle of each range of phases.
struct DriftFilters {
  DriftFilters() {
    const WindowedSinc sinc(0.5, drift_taps / 2.0, 7.4);
    constexpr double half = 0.5 / drift_phases;
    for (std::size_t phase = 0; phase < drift_phases; ++phase) {
      for (std::size_t tap = 0; tap < drift_taps; ++tap) {
        const double time = middle(phase) + drift_reach - static_cast<double>(tap);
        taps[phase][tap] = static_cast<float>(sinc(time));
        slopes[phase][tap] =
            static_cast<float>((sinc(time + half) - sinc(time - half)) / (2 * half));
      }
    }
  }

  static double middle(std::size_t phase) {
    return (static_cast<double>(phase) + 0.5) / drift_phases;
  }

  std::array<std::array<float, drift_taps>, drift_phases> taps;
  std::array<std::array<float, drift_taps>, drift_phases> slopes;
};

}  // namespace

std::vector<float> resample_with_drift(std::span<const float> input, double drift) {
  static const DriftFilters filters;
  const std::size_t size = std::llround(static_cast<double>(input.size()) / (1 + drift));
  // Under a strong drift blocks are shorter, and each writes over what the last made too many.
  constexpr double most_moved = 0.016;
  const auto kept =
      static_cast<std::size_t>(std::min<double>(drift_block, most_moved / std::abs(drift)));
  const double half_moved = drift * static_cast<double>(kept) / 2;
  const SampleSource source = zero_padded(input);
  std::vector<float> output(size + drift_block);
  for (std::size_t start = 0; start < size; start += kept) {
    const double moved = static_cast<double>(start) * drift + half_moved;
    const double whole = std::floor(moved);
    const auto phase =
        std::min(static_cast<std::size_t>((moved - whole) * drift_phases), drift_phases - 1);
    const std::ptrdiff_t first =
        static_cast<std::ptrdiff_t>(start) + static_cast<std::ptrdiff_t>(whole) - drift_reach;
    run_drifting_filter(
        {source(first, drift_block + drift_taps), filters.taps[phase].data(),
         filters.slopes[phase].data(),
         static_cast<float>(moved - whole - DriftFilters::middle(phase) - half_moved),
         static_cast<float>(drift), kept, &output[start]});
  }
  output.resize(size);
  return output;
}

}  // namespace badline::detail
