// A ratio this near 1 has too many phases for a polyphase table. But within a short block the phase
// hardly moves, so one tabled filter and its slope serve for all of it.
#include "dsp/drift.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "dsp/filter_design.hpp"
#include "dsp/windowed_stage.hpp"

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

/// Under a strong drift blocks are shorter, and each writes over what the last made too many.
std::size_t kept_of_drift_block(double drift) {
  constexpr double most_moved = 0.016;
  return static_cast<std::size_t>(std::min<double>(drift_block, most_moved / std::abs(drift)));
}

std::size_t drifted_size(std::size_t size, double drift) {
  return std::llround(static_cast<double>(size) / (1 + drift));
}

/// Makes the outputs from `first` on, which is the start of a block.
void render_drift(const SampleSource& source, double drift, std::size_t first,
                  std::span<float> output) {
  static const DriftFilters filters;
  const std::size_t kept = kept_of_drift_block(drift);
  const double half_moved = drift * static_cast<double>(kept) / 2;
  std::array<float, drift_block> last;
  for (std::size_t done = 0; done < output.size(); done += kept) {
    const std::size_t start = first + done;
    const double moved = static_cast<double>(start) * drift + half_moved;
    const double whole = std::floor(moved);
    const auto phase =
        std::min(static_cast<std::size_t>((moved - whole) * drift_phases), drift_phases - 1);
    const std::ptrdiff_t read =
        static_cast<std::ptrdiff_t>(start) + static_cast<std::ptrdiff_t>(whole) - drift_reach;
    const std::size_t room = output.size() - done;
    run_drifting_filter(
        {source(read, drift_block + drift_taps), filters.taps[phase].data(),
         filters.slopes[phase].data(),
         static_cast<float>(moved - whole - DriftFilters::middle(phase) - half_moved),
         static_cast<float>(drift), kept, room < drift_block ? last.data() : &output[done]});
    if (room < drift_block) std::copy_n(last.data(), std::min(room, kept), &output[done]);
  }
}

class DriftingStage : public WindowedStage {
 public:
  explicit DriftingStage(double drift)
      : WindowedStage({1, drift_taps / 2 + 3, unit, unit + std::llround(drift * unit)},
                      kept_of_drift_block(drift)),
        drift_(drift) {}

 private:
  static constexpr std::int64_t unit = std::int64_t{1} << 52;

  void render(std::size_t first, std::span<float> output) override {
    render_drift(source_, drift_, first, output);
  }

  double drift_;
  SampleSource source_ = window();
};

}  // namespace

std::vector<float> resample_with_drift(std::span<const float> input, double drift) {
  std::vector<float> output(drifted_size(input.size(), drift));
  render_drift(zero_padded(input), drift, 0, output);
  return output;
}

Link drifting_link(double drift, int sample_rate) {
  return {std::make_unique<DriftingStage>(drift), sample_rate,
          [drift](std::size_t& length) { return length = drifted_size(length, drift); }};
}

}  // namespace badline::detail
