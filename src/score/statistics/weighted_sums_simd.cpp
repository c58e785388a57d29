#include "base/dispatch.hpp"
#include "statistics/weighted_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistics/weighted_sums_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace badline::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void add_weighted_sums(const std::uint8_t* weights, const double* values, std::size_t row_size,
                       std::size_t columns, double* sums) {
  using Doubles = hn::CappedTag<double, 8>;
  const Doubles d;
  const hn::Rebind<std::int32_t, Doubles> integers;
  const hn::Rebind<std::uint8_t, Doubles> bytes;
  // A block of weights stays in the first cache, and each value is loaded once for all resamples.
  HWY_ALIGN double block[resamples_at_once][weighted_sum_block];
  for (std::size_t start = 0; start < row_size; start += weighted_sum_block) {
    for (std::size_t r = 0; r < resamples_at_once; ++r) {
      for (std::size_t i = 0; i < weighted_sum_block; i += Lanes(d)) {
        const auto counts = LoadU(bytes, weights + r * row_size + start + i);
        Store(PromoteTo(d, PromoteTo(integers, counts)), d, block[r] + i);
      }
    }
    for (std::size_t column = 0; column < columns; ++column) {
      hn::Vec<Doubles> totals[resamples_at_once];
      for (auto& total : totals) total = Zero(d);
      for (std::size_t i = 0; i < weighted_sum_block; i += Lanes(d)) {
        const auto value = LoadU(d, values + column * row_size + start + i);
#pragma GCC unroll 8
        for (std::size_t r = 0; r < resamples_at_once; ++r) {
          totals[r] = MulAdd(Load(d, block[r] + i), value, totals[r]);
        }
      }
#pragma GCC unroll 8
      for (std::size_t r = 0; r < resamples_at_once; ++r) {
        sums[r * columns + column] += GetLane(SumOfLanes(d, totals[r]));
      }
    }
  }
}

}  // namespace badline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace badline::detail {

void add_weighted_sums(const std::uint8_t* weights, const double* values, std::size_t row_size,
                       std::size_t columns, double* sums) {
  BADLINE_DISPATCH(add_weighted_sums)(weights, values, row_size, columns, sums);
}

}  // namespace badline::detail
#endif
