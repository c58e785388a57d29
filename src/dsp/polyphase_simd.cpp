#include <algorithm>

#include "dsp/polyphase.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/polyphase_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace badline::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;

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
      hn::Vec<Floats> sums[periods_in_flight];
#pragma GCC unroll 16
      for (auto& sum : sums) sum = Zero(d);
      for (std::size_t tap = start; tap < start + taps; ++tap, coefficients += lanes) {
        const auto weights = Load(d, coefficients);
#pragma GCC unroll 16
        for (std::size_t slot = 0; slot < periods_in_flight; ++slot) {
          sums[slot] = MulAdd(weights, Set(d, inputs[slot][tap]), sums[slot]);
        }
      }
#pragma GCC unroll 16
      for (std::size_t slot = 0; slot < periods_in_flight; ++slot) {
        StoreU(sums[slot], d, outputs[slot] + position);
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
std::size_t polyphase_lanes() { return HWY_DYNAMIC_DISPATCH(polyphase_lanes)(); }

HWY_EXPORT(run_polyphase);
void run_polyphase(const Polyphase::Table& table, const float* input, std::size_t periods,
                   float* output) {
  HWY_DYNAMIC_DISPATCH(run_polyphase)(table, input, periods, output);
}

}  // namespace badline::detail
#endif
