#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/vector_math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/vector_math_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace badline::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());

/// Calls `body(tag, index)` on whole vectors, and then on each sample that is left.
template <class Body>
HWY_INLINE void for_each_vector(std::size_t size, const Body& body) {
  std::size_t i = 0;
#pragma GCC unroll 4
  for (; i + lanes <= size; i += lanes) body(Floats(), i);
  for (; i < size; ++i) body(hn::CappedTag<float, 1>(), i);
}

template <bool squared>
double add_up(const float* samples, std::size_t size) {
  // A fixed number of partial sums, whatever the width, fixes the order of the additions. They move
  // to double before float's rounding errors can build up.
  constexpr std::size_t partials = 64;
  constexpr std::size_t vectors = partials / lanes;
  constexpr std::size_t block = 256 * partials;
  const Floats d;
  double total = 0;
  std::size_t i = 0;
  while (size - i >= partials) {
    hn::Vec<Floats> sums[vectors];
    for (auto& sum : sums) sum = Zero(d);
    for (const std::size_t end = std::min(i + block, size); i + partials <= end; i += partials) {
#pragma GCC unroll 16
      for (std::size_t v = 0; v < vectors; ++v) {
        const auto x = LoadU(d, samples + i + v * lanes);
        sums[v] = squared ? MulAdd(x, x, sums[v]) : Add(x, sums[v]);
      }
    }
    float stored[partials];
#pragma GCC unroll 16
    for (std::size_t v = 0; v < vectors; ++v) StoreU(sums[v], d, stored + v * lanes);
    for (const float sum : stored) total += sum;
  }
  for (; i < size; ++i) total += static_cast<double>(samples[i]) * (squared ? samples[i] : 1);
  return total;
}

double sum_of(const float* samples, std::size_t size) { return add_up<false>(samples, size); }
double sum_of_squares(const float* samples, std::size_t size) {
  return add_up<true>(samples, size);
}

float peak(const float* samples, std::size_t size) {
  // Compared as integers, infinity and NaN rank above every finite magnitude.
  const Floats d;
  const hn::RebindToSigned<Floats> integers;
  auto highest = Zero(integers);
  std::size_t i = 0;
#pragma GCC unroll 4
  for (; i + 2 * lanes <= size; i += 2 * lanes) {
    highest = Max(highest, Max(BitCast(integers, Abs(LoadU(d, samples + i))),
                               BitCast(integers, Abs(LoadU(d, samples + i + lanes)))));
  }
  std::int32_t bits = GetLane(MaxOfLanes(integers, highest));
  for (; i < size; ++i) bits = std::max(bits, std::bit_cast<std::int32_t>(std::abs(samples[i])));
  return std::bit_cast<float>(bits);
}

void scale(float* samples, std::size_t size, float gain) {
  for_each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    StoreU(Mul(LoadU(d, samples + i), Set(d, gain)), d, samples + i);
  });
}

void add_constant(float* samples, std::size_t size, float constant) {
  for_each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    StoreU(Add(LoadU(d, samples + i), Set(d, constant)), d, samples + i);
  });
}

void add_scaled(float* to, const float* from, std::size_t size, float gain) {
  for_each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    StoreU(MulAdd(LoadU(d, from + i), Set(d, gain), LoadU(d, to + i)), d, to + i);
  });
}

void multiply(float* samples, std::size_t size, const float* gains) {
  for_each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    StoreU(Mul(LoadU(d, samples + i), LoadU(d, gains + i)), d, samples + i);
  });
}

void clamp(float* samples, std::size_t size, float limit) {
  for_each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    StoreU(Min(Max(LoadU(d, samples + i), Set(d, -limit)), Set(d, limit)), d, samples + i);
  });
}

void to_int16(const float* from, std::size_t size, std::int16_t* to) {
  for_each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<std::int16_t, decltype(d)> shorts;
    StoreU(DemoteTo(shorts, NearestInt(Mul(LoadU(d, from + i), Set(d, 0x1p15F)))), shorts, to + i);
  });
}

void from_int16(const std::int16_t* from, std::size_t size, float* to) {
  for_each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<std::int16_t, decltype(d)> shorts;
    const hn::RebindToSigned<decltype(d)> integers;
    const auto whole = ConvertTo(d, PromoteTo(integers, LoadU(shorts, from + i)));
    StoreU(Mul(whole, Set(d, 0x1p-15F)), d, to + i);
  });
}

void deinterleave(const float* pairs, std::size_t count, float* even, float* odd) {
  for_each_vector(count, [=](auto d, std::size_t i) HWY_ATTR {
    hn::Vec<decltype(d)> first;
    hn::Vec<decltype(d)> second;
    LoadInterleaved2(d, pairs + 2 * i, first, second);
    StoreU(first, d, even + i);
    StoreU(second, d, odd + i);
  });
}

void interleave(const float* even, const float* odd, std::size_t count, float* pairs) {
  for_each_vector(count, [=](auto d, std::size_t i) HWY_ATTR {
    StoreInterleaved2(LoadU(d, even + i), LoadU(d, odd + i), d, pairs + 2 * i);
  });
}

const char* vector_target() { return hwy::TargetName(HWY_TARGET); }

}  // namespace badline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace badline::detail {

HWY_EXPORT(sum_of);
HWY_EXPORT(sum_of_squares);
HWY_EXPORT(peak);
HWY_EXPORT(scale);
HWY_EXPORT(add_constant);
HWY_EXPORT(add_scaled);
HWY_EXPORT(multiply);
HWY_EXPORT(clamp);
HWY_EXPORT(to_int16);
HWY_EXPORT(from_int16);
HWY_EXPORT(deinterleave);
HWY_EXPORT(interleave);
HWY_EXPORT(vector_target);

double sum_of(std::span<const float> samples) {
  return HWY_DYNAMIC_DISPATCH(sum_of)(samples.data(), samples.size());
}

double sum_of_squares(std::span<const float> samples) {
  return HWY_DYNAMIC_DISPATCH(sum_of_squares)(samples.data(), samples.size());
}

float peak(std::span<const float> samples) {
  return HWY_DYNAMIC_DISPATCH(peak)(samples.data(), samples.size());
}

void scale(std::span<float> samples, float gain) {
  HWY_DYNAMIC_DISPATCH(scale)(samples.data(), samples.size(), gain);
}

void add_constant(std::span<float> samples, float constant) {
  HWY_DYNAMIC_DISPATCH(add_constant)(samples.data(), samples.size(), constant);
}

void add_scaled(std::span<float> to, std::span<const float> from, float gain) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(to.data(), from.data(), from.size(), gain);
}

void multiply(std::span<float> samples, const float* gains) {
  HWY_DYNAMIC_DISPATCH(multiply)(samples.data(), samples.size(), gains);
}

void clamp(std::span<float> samples, float limit) {
  HWY_DYNAMIC_DISPATCH(clamp)(samples.data(), samples.size(), limit);
}

void to_int16(std::span<const float> from, std::int16_t* to) {
  HWY_DYNAMIC_DISPATCH(to_int16)(from.data(), from.size(), to);
}

void from_int16(std::span<const std::int16_t> from, float* to) {
  HWY_DYNAMIC_DISPATCH(from_int16)(from.data(), from.size(), to);
}

void deinterleave(std::span<const float> pairs, float* even, float* odd) {
  HWY_DYNAMIC_DISPATCH(deinterleave)(pairs.data(), pairs.size() / 2, even, odd);
}

void interleave(std::span<const float> even, const float* odd, float* pairs) {
  HWY_DYNAMIC_DISPATCH(interleave)(even.data(), odd, even.size(), pairs);
}

const char* vector_target() { return HWY_DYNAMIC_DISPATCH(vector_target)(); }

}  // namespace badline::detail
#endif
