#include <algorithm>
#include <cstring>

#include "dsp/polyphase.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/polyphase_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace badline::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

#if HWY_TARGET == HWY_SCALAR
// With one lane, the low vector takes the first of each pair, and the high one the second.
HWY_INLINE Vector repeat_pair(const float* pair, int which) { return Set(Floats(), pair[which]); }
HWY_INLINE Vector add_pairs(Vector low, Vector high) { return Add(low, high); }
#else
HWY_INLINE Vector repeat_pair(const float* pair, int) {
  std::uint64_t both = 0;
  std::memcpy(&both, pair, sizeof both);
  return BitCast(Floats(), Set(hn::Repartition<std::uint64_t, Floats>(), both));
}
HWY_INLINE Vector add_pairs(Vector low, Vector high) {
  return Add(ConcatEven(Floats(), high, low), ConcatOdd(Floats(), high, low));
}
#endif

std::size_t polyphase_lanes() { return hn::MaxLanes(Floats()); }

void run_polyphase(const Polyphase::Table& table, const float* input, std::size_t periods,
                   float* output) {
  constexpr std::size_t lanes = hn::MaxLanes(Floats());
  const Floats d;
  const std::size_t taps = table.taps;
  for (std::size_t first = 0; first < periods; first += periods_in_flight) {
    // Spare slots repeat the last period, which costs less than a narrower, stalling loop.
    const float* inputs[periods_in_flight];
    float* outputs[periods_in_flight];
#pragma GCC unroll 16
    for (std::size_t slot = 0; slot < periods_in_flight; ++slot) {
      const std::size_t period = std::min(first + slot, periods - 1);
      inputs[slot] = input + period * table.period_inputs;
      outputs[slot] = output + period * table.period_outputs;
    }
    const float* coefficients = table.coefficients.data();
    std::size_t position = 0;
    for (const std::size_t start : table.first_inputs) {
      Vector low[periods_in_flight];
      Vector high[periods_in_flight];
#pragma GCC unroll 16
      for (std::size_t slot = 0; slot < periods_in_flight; ++slot) low[slot] = high[slot] = Zero(d);
#pragma GCC unroll 2
      for (std::size_t tap = start; tap < start + taps; tap += 2, coefficients += 2 * lanes) {
        const Vector low_weights = Load(d, coefficients);
        const Vector high_weights = Load(d, coefficients + lanes);
#pragma GCC unroll 16
        for (std::size_t slot = 0; slot < periods_in_flight; ++slot) {
          low[slot] = MulAdd(low_weights, repeat_pair(inputs[slot] + tap, 0), low[slot]);
          high[slot] = MulAdd(high_weights, repeat_pair(inputs[slot] + tap, 1), high[slot]);
        }
      }
#pragma GCC unroll 16
      for (std::size_t slot = 0; slot < periods_in_flight; ++slot) {
        StoreU(add_pairs(low[slot], high[slot]), d, outputs[slot] + position);
      }
      position += lanes;
    }
  }
}

}  // namespace badline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace badline::detail {

HWY_EXPORT(polyphase_lanes);
HWY_EXPORT(run_polyphase);

std::size_t polyphase_lanes() { return HWY_DYNAMIC_DISPATCH(polyphase_lanes)(); }

void run_polyphase(const Polyphase::Table& table, const float* input, std::size_t periods,
                   float* output) {
  HWY_DYNAMIC_DISPATCH(run_polyphase)(table, input, periods, output);
}

}  // namespace badline::detail
#endif
