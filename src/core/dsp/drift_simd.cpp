#include "dsp/drift.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/drift_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace badline::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());

/// Goes on from output `first`, `in_flight` vectors at a time, while more than `left` are wanted.
template <std::size_t in_flight>
HWY_INLINE void run_drifting_vectors(const DriftingBlock& block, std::size_t& first,
                                     std::size_t left) {
  const auto [input, taps, slopes, offset, drift, count, output] = block;
  const Floats d;
  for (; first + left < count; first += in_flight * lanes) {
    hn::Vec<Floats> values[in_flight];
    hn::Vec<Floats> changes[in_flight];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < in_flight; ++v) values[v] = changes[v] = Zero(d);
    for (std::size_t tap = 0; tap < drift_taps; ++tap) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < in_flight; ++v) {
        const auto samples = LoadU(d, input + first + v * lanes + tap);
        values[v] = MulAdd(samples, Set(d, taps[tap]), values[v]);
        changes[v] = MulAdd(samples, Set(d, slopes[tap]), changes[v]);
      }
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < in_flight; ++v) {
      const std::size_t index = first + v * lanes;
      const auto moved = MulAdd(Iota(d, static_cast<float>(index)), Set(d, drift), Set(d, offset));
      StoreU(MulAdd(moved, changes[v], values[v]), d, output + index);
    }
  }
}

void run_drifting_filter(const DriftingBlock& block) {
  std::size_t first = 0;
  run_drifting_vectors<4>(block, first, 2 * lanes);
  run_drifting_vectors<2>(block, first, 0);
}

}  // namespace badline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace badline::detail {

HWY_EXPORT(run_drifting_filter);

void run_drifting_filter(const DriftingBlock& block) {
  HWY_DYNAMIC_DISPATCH(run_drifting_filter)(block);
}

}  // namespace badline::detail
#endif
