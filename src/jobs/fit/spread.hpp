#pragma once

#include <limits>
#include <span>
#include <vector>

// Statistics of a few values. Each is NaN for none.
namespace badline::detail::matching {

inline constexpr double unmeasured = std::numeric_limits<double>::quiet_NaN();

double quantile(std::vector<double> values, double share);
double average(std::span<const double> values);
double deviation(std::span<const double> values);

/// A middle and a standard deviation that a few strays do not move.
struct Spread {
  double mean = 0;
  double sd = 0;
};
Spread spread_of(std::vector<double> values);

/// The area between the quantile functions of two samples.
double wasserstein(std::vector<double> a, std::vector<double> b);

using Matrix = std::vector<std::vector<double>>;
/// The eigenvectors of a symmetric matrix's `count` largest positive eigenvalues, each scaled by
/// the root of its value.
Matrix main_factors(Matrix matrix, int count);

}  // namespace badline::detail::matching
