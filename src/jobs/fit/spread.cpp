#include "fit/spread.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace badline::detail::matching {

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return unmeasured;
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

double average(std::span<const double> values) {
  if (values.empty()) return unmeasured;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double deviation(std::span<const double> values) {
  if (values.empty()) return unmeasured;
  const double mean = average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(std::max<std::size_t>(values.size() - 1, 1)));
}

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t size = values.size();
  const double middle = average(std::span(values).subspan(size / 4, size - size / 4 * 2));
  const double low = quantile(values, 0.05);
  const double high = quantile(values, 0.95);
  for (double& value : values) value = std::clamp(value, low, high);
  constexpr double kept_of_a_normal = 0.912;
  return {middle, deviation(values) / kept_of_a_normal};
}

double wasserstein(std::vector<double> a, std::vector<double> b) {
  if (a.empty() || b.empty()) return unmeasured;
  std::ranges::sort(a);
  std::ranges::sort(b);
  double area = 0;
  // Shares are counted in steps of 1 / (a.size() * b.size()).
  for (std::size_t i = 0, j = 0, at = 0; i < a.size();) {
    const std::size_t next = std::min((i + 1) * b.size(), (j + 1) * a.size());
    area += std::abs(a[i] - b[j]) * static_cast<double>(next - at);
    at = next;
    i += at == (i + 1) * b.size();
    j += at == (j + 1) * a.size();
  }
  return area / static_cast<double>(a.size() * b.size());
}

Matrix main_factors(Matrix matrix, int count) {
  const std::size_t size = matrix.size();
  const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  // Power iteration finds the largest magnitude, so a shift first makes every value positive.
  double shift = 1e-9;
  for (const std::vector<double>& row : matrix) shift += dot(row, row);
  shift = std::sqrt(shift);
  Matrix factors;
  while (std::ssize(factors) < count) {
    std::vector<double> vector(size);
    std::iota(vector.begin(), vector.end(), 1.0);
    double length = 0;
    for (int round = 0; round < 500; ++round) {
      std::vector<double> next(size);
      for (std::size_t i = 0; i < size; ++i) next[i] = dot(matrix[i], vector) + shift * vector[i];
      length = std::sqrt(dot(next, next));
      for (std::size_t i = 0; i < size; ++i) vector[i] = next[i] / length;
    }
    if (!(length > shift * 1.001)) break;
    for (double& each : vector) each *= std::sqrt(length - shift);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j) matrix[i][j] -= vector[i] * vector[j];
    }
    factors.push_back(std::move(vector));
  }
  return factors;
}

}  // namespace badline::detail::matching
