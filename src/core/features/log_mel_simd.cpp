#include <algorithm>

#include "features/clip_bands.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/log_mel_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// Must follow highway.h.
#include <hwy/contrib/math/math-inl.h>

#define BADLINE_LANES_INLINE HWY_INLINE

HWY_BEFORE_NAMESPACE();
namespace badline::detail::HWY_NAMESPACE::mel {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Lanes = hn::Vec<Tag>;
constexpr int lanes = hn::MaxLanes(Tag());

HWY_INLINE Lanes splat(float x) { return Set(Tag(), x); }
HWY_INLINE Lanes load(const float* from) { return LoadU(Tag(), from); }
HWY_INLINE void store(Lanes x, float* to) { StoreU(x, Tag(), to); }
HWY_INLINE Lanes operator-(Lanes x) { return Neg(x); }
HWY_INLINE Lanes mul_add(Lanes a, Lanes b, Lanes c) { return MulAdd(a, b, c); }
HWY_INLINE Lanes at_least(Lanes x, Lanes floor) { return Max(x, floor); }
HWY_INLINE Lanes natural_log(Lanes x) { return hn::Log(Tag(), x); }

HWY_INLINE void transpose_4x4(const float* from, int from_pitch, float* to, int to_pitch) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < 16; ++i) to[i / 4 * to_pitch + i % 4] = from[i % 4 * from_pitch + i / 4];
#else
  const hn::Full128<float> d;
  const auto row = [&](int i) HWY_ATTR { return LoadU(d, from + i * from_pitch); };
  const auto low_02 = InterleaveLower(d, row(0), row(2));
  const auto low_13 = InterleaveLower(d, row(1), row(3));
  const auto high_02 = InterleaveUpper(d, row(0), row(2));
  const auto high_13 = InterleaveUpper(d, row(1), row(3));
  StoreU(InterleaveLower(d, low_02, low_13), d, to);
  StoreU(InterleaveUpper(d, low_02, low_13), d, to + to_pitch);
  StoreU(InterleaveLower(d, high_02, high_13), d, to + 2 * to_pitch);
  StoreU(InterleaveUpper(d, high_02, high_13), d, to + 3 * to_pitch);
#endif
}

#include "features/clip_bands_inl.hpp"

}  // namespace badline::detail::HWY_NAMESPACE::mel

namespace badline::detail::HWY_NAMESPACE {
using mel::write_clip_bands;
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace badline::detail {

HWY_EXPORT(write_clip_bands);

void write_clip_bands(const MelPlan& plan, std::span<const float> clip, float* out,
                      std::size_t pitch) {
  HWY_DYNAMIC_DISPATCH(write_clip_bands)(plan, clip, out, pitch);
}

}  // namespace badline::detail
#endif
