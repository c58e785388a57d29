// What the CPU features take from the rest of the library, without Highway, xxHash or fmt.
#include <cmath>
#include <functional>

#include "badline/random.hpp"
#include "base/parallel.hpp"
#include "features/clip_bands.hpp"

// The CPU and the GPU are given the same seeds, so any hash will do for comparing them.
std::uint64_t badline::derive_seed(std::uint64_t seed, std::string_view part) {
  return seed * 31 + std::hash<std::string_view>()(part);
}

std::uint64_t badline::clip_seed(std::uint64_t seed, std::string_view id, std::uint64_t epoch) {
  return derive_seed(seed * 1000003 + epoch, id);
}

namespace badline::detail {

void parallel_for(std::size_t count, int, const std::function<void(std::size_t)>& work,
                  const Progress&) {
  for (std::size_t i = 0; i < count; ++i) work(i);
}

/// The CPU's own kernel, with one lane.
namespace one_lane {

using Lanes = float;
constexpr int lanes = 1;
#define BADLINE_LANES_INLINE inline
float splat(float x) { return x; }
float load(const float* from) { return *from; }
void store(float x, float* to) { *to = x; }
float mul_add(float a, float b, float c) { return a * b + c; }
float at_least(float x, float floor) { return std::max(x, floor); }
float natural_log(float x) { return std::log(x); }
void transpose_4x4(const float* from, int from_pitch, float* to, int to_pitch) {
  for (int i = 0; i < 16; ++i) to[i / 4 * to_pitch + i % 4] = from[i % 4 * from_pitch + i / 4];
}
#include "features/clip_bands_inl.hpp"

}  // namespace one_lane

void write_clip_bands(const MelPlan& plan, std::span<const float> clip, float* out,
                      std::size_t pitch) {
  one_lane::write_clip_bands(plan, clip, out, pitch);
}

}  // namespace badline::detail
