#include "base/normal.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace badline::detail {
namespace {

struct NormalPoint {
  double share;
  double density;
};

// Marsaglia's series (2004) for the share, and Taylor's for the exponential.
NormalPoint normal_point(double z) {
  double growth = 0;
  double sum = 0;
  double growth_term = 1;
  double term = z;
  for (int n = 1; growth + growth_term != growth; ++n) {
    growth += growth_term;
    sum += term;
    growth_term *= z * z / (2 * n);
    term *= z * z / (2 * n + 1);
  }
  const double density = std::numbers::inv_sqrtpi / std::numbers::sqrt2 / growth;
  return {0.5 + sum * density, density};
}

}  // namespace

double normal_share(double z) { return normal_point(std::clamp(z, -6.0, 6.0)).share; }

double normal_deviate(double share) {
  share = std::clamp(share, 1e-9, 1 - 1e-9);
  // Newton's method, which from 0 never overshoots.
  double z = 0;
  for (double step = 1; std::abs(step) > 1e-6; z += step) {
    const NormalPoint point = normal_point(z);
    step = (share - point.share) / point.density;
  }
  return z;
}

}  // namespace badline::detail
