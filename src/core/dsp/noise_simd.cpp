#include <algorithm>
#include <numbers>

#include "dsp/noise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/noise_simd.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace badline::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Writes `rounds` times two deviates from each stream.
void fill_gaussian(std::uint32_t* state, float* samples, std::size_t rounds) {
  constexpr std::size_t streams = GaussianSource::streams;
  const hn::CappedTag<float, streams> d;
  const hn::RebindToUnsigned<decltype(d)> words;
  const hn::RebindToSigned<decltype(d)> integers;
  for (std::size_t lane = 0; lane < streams; lane += Lanes(d)) {
    auto s0 = LoadU(words, state + lane);
    auto s1 = LoadU(words, state + streams + lane);
    auto s2 = LoadU(words, state + 2 * streams + lane);
    auto s3 = LoadU(words, state + 3 * streams + lane);
    for (std::size_t i = 0; i < 2 * rounds; ++i) {
      const auto top_bits = BitCast(integers, hn::ShiftRight<8>(Add(s0, s3)));
      const auto shifted = hn::ShiftLeft<9>(s1);
      s2 = Xor(s2, s0);
      s3 = Xor(s3, s1);
      s1 = Xor(s1, s2);
      s0 = Xor(s0, s3);
      s2 = Xor(s2, shifted);
      s3 = hn::RotateRight<21>(s3);
      const auto uniform = MulAdd(ConvertTo(d, top_bits), Set(d, 0x1p-24F), Set(d, 0x1p-24F));
      StoreU(uniform, d, samples + i * streams + lane);
    }
    StoreU(s0, words, state + lane);
    StoreU(s1, words, state + streams + lane);
    StoreU(s2, words, state + 2 * streams + lane);
    StoreU(s3, words, state + 3 * streams + lane);
  }

  // Short loops, one function each, let the processor overlap their long chains of multiply-adds.
  const auto for_each_pair = [&](const auto& body) HWY_ATTR {
    for (std::size_t round = 0; round < rounds; ++round) {
      for (std::size_t lane = 0; lane < streams; lane += Lanes(d)) {
        body(samples + 2 * round * streams + lane, samples + (2 * round + 1) * streams + lane);
      }
    }
  };
  for_each_pair([&](float* first, float*) HWY_ATTR {
    StoreU(Sqrt(Abs(Mul(hn::Log(d, LoadU(d, first)), Set(d, -2.0F)))), d, first);
  });
  for_each_pair([&](float* first, float* second) HWY_ATTR {
    const auto radius = LoadU(d, first);
    const auto angle = Mul(LoadU(d, second), Set(d, 2 * std::numbers::pi_v<float>));
    StoreU(Mul(radius, hn::Cos(d, angle)), d, first);
    StoreU(Mul(radius, hn::Sin(d, angle)), d, second);
  });
}

}  // namespace badline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace badline::detail {

HWY_EXPORT(fill_gaussian);

void GaussianSource::fill(std::span<float> samples) {
  constexpr std::size_t round = 2 * streams;
  while (samples.size() >= round) {
    const std::size_t rounds = std::min<std::size_t>(samples.size() / round, 64);
    HWY_DYNAMIC_DISPATCH(fill_gaussian)(state_.data(), samples.data(), rounds);
    samples = samples.subspan(rounds * round);
  }
  if (samples.empty()) return;
  float last[round];
  HWY_DYNAMIC_DISPATCH(fill_gaussian)(state_.data(), last, 1);
  std::copy_n(last, samples.size(), samples.data());
}

}  // namespace badline::detail
#endif
