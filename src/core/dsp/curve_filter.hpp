#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

// Linear-phase filters that follow a curve, as an odd number of symmetric taps.
namespace badline::detail {

/// The gain in dB at a frequency in Hz.
using Response = std::function<double(double)>;

/// By frequency sampling at `size` points, a power of two. For a curve so smooth that its taps die
/// out well inside that.
std::vector<float> sampled_filter(const Response& gain_db, std::size_t size, int sample_rate);

/// The same under a Hann window of `ms` or more, for any curve. What is narrower than 4 / `ms` kHz
/// is smoothed.
std::vector<float> windowed_filter(const Response& gain_db, int ms, int sample_rate);

struct CurvePoint {
  double hz;
  double gain_db;
};

/// Reads a curve, whose frequencies rise, at `hz`. `between` is given the gains on either side and
/// the share of the way, in octaves. Beyond its ends the curve stays level.
double read_curve(std::span<const CurvePoint> curve, double hz,
                  double (*between)(double, double, double));

}  // namespace badline::detail
