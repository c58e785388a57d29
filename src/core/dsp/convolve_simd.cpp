#include "dsp/convolve.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/convolve_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace badline::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void sum_complex_products(const float* const* a, const float* const* b, std::size_t terms,
                          float* sum, std::size_t size) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < size; i += 2) {
    sum[i] = sum[i + 1] = 0;
    for (std::size_t t = 0; t < terms; ++t) {
      sum[i] += a[t][i] * b[t][i] - a[t][i + 1] * b[t][i + 1];
      sum[i + 1] += a[t][i] * b[t][i + 1] + a[t][i + 1] * b[t][i];
    }
  }
#else
  // Products with the real and the imaginary parts of b are summed apart, and crossed at the end.
  const hn::CappedTag<float, 16> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  constexpr std::size_t vectors = 4;
  const auto signs = OddEven(Set(d, 1.0F), Set(d, -1.0F));
  for (std::size_t i = 0; i < size; i += vectors * lanes) {
    hn::Vec<decltype(d)> by_real[vectors];
    hn::Vec<decltype(d)> by_imaginary[vectors];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) by_real[v] = by_imaginary[v] = Zero(d);
    for (std::size_t t = 0; t < terms; ++t) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < vectors; ++v) {
        const auto x = Load(d, a[t] + i + v * lanes);
        const auto y = Load(d, b[t] + i + v * lanes);
        by_real[v] = MulAdd(x, DupEven(y), by_real[v]);
        by_imaginary[v] = MulAdd(x, DupOdd(y), by_imaginary[v]);
      }
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) {
      Store(MulAdd(Reverse2(d, by_imaginary[v]), signs, by_real[v]), d, sum + i + v * lanes);
    }
  }
#endif
}

}  // namespace badline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace badline::detail {

HWY_EXPORT(sum_complex_products);

void sum_complex_products(std::span<const float* const> a, std::span<const float* const> b,
                          std::span<float> sum) {
  HWY_DYNAMIC_DISPATCH(sum_complex_products)(a.data(), b.data(), a.size(), sum.data(), sum.size());
}

}  // namespace badline::detail
#endif
