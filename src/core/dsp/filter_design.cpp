#include "dsp/filter_design.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace badline::detail {
namespace {

/// By its power series, which is far quicker than std::cyl_bessel_i, and in every library.
double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (double k = 1; term > 1e-12 * sum; ++k) {
    term *= x * x / (4 * k * k);
    sum += term;
  }
  return sum;
}

/// The taps from the centre outwards, scaled to a gain of exactly 1 at 0 Hz.
std::vector<double> half_taps(const WindowedSinc& filter) {
  std::vector<double> taps(static_cast<std::size_t>(std::ceil(filter.half_length())));
  for (std::size_t i = 0; i < taps.size(); ++i) taps[i] = filter(static_cast<double>(i));
  const double gain = 2 * std::accumulate(taps.begin(), taps.end(), 0.0) - taps[0];
  for (double& tap : taps) tap /= gain;
  return taps;
}

}  // namespace

WindowedSinc::WindowedSinc(double cutoff, double half_length, double beta)
    : cutoff_(cutoff),
      half_length_(half_length),
      beta_(beta),
      gain_(2 * cutoff / bessel_i0(beta)) {}

WindowedSinc WindowedSinc::low_pass(double pass, double stop, double attenuation_db) {
  const double excess = attenuation_db - 21;
  const double beta = attenuation_db > 50 ? 0.1102 * (attenuation_db - 8.7)
                                          : 0.5842 * std::pow(excess, 0.4) + 0.07886 * excess;
  const double length = (attenuation_db - 7.95) / (14.36 * (stop - pass));
  return {(pass + stop) / 2, std::ceil(length / 2), beta};
}

double WindowedSinc::operator()(double time) const {
  const double position = time / half_length_;
  if (std::abs(position) >= 1) return 0;
  const double angle = 2 * std::numbers::pi * cutoff_ * time;
  const double sinc = time == 0 ? 1 : std::sin(angle) / angle;
  return gain_ * sinc * bessel_i0(beta_ * std::sqrt(1 - position * position));
}

std::vector<float> band_taps(const Band& band) {
  // All that is below the upper edge, less all that is below the lower one.
  std::vector<double> kept = {1};
  std::vector<double> removed;
  if (band.high_pass < 0.5) {
    kept = half_taps(WindowedSinc::low_pass(band.high_pass, band.high_stop, band.attenuation_db));
  }
  if (band.low_pass > 0) {
    removed = half_taps(WindowedSinc::low_pass(band.low_stop, band.low_pass, band.attenuation_db));
  }
  const std::size_t half = std::max(kept.size(), removed.size());
  kept.resize(half);
  removed.resize(half);
  std::vector<float> taps(2 * half - 1);
  for (std::size_t i = 0; i < half; ++i) {
    taps[half - 1 - i] = taps[half - 1 + i] = static_cast<float>(kept[i] - removed[i]);
  }
  return taps;
}

}  // namespace badline::detail
