#pragma once

#include <cuda_runtime.h>

// The host cannot be told of a bad length or sample on the device without waiting for it. So those
// are assertions, in release builds too.
#undef NDEBUG
#include <cassert>
#include <cstdint>

#include "features/mel_plan.hpp"

// What every kernel shares. A block has 256 threads and works on one clip, blockIdx.y.
namespace badline::detail::gpu {

constexpr int block_threads = 256;

/// Lengths and seeds from the host travel as kernel arguments, which needs no copy, no pinned
/// memory and no wait. Arguments are limited to 4 kB, so a larger batch takes several launches.
constexpr int launch_clips = 256;

#ifdef __CUDACC__
template <class Storage>
__device__ __forceinline__ Storage& block_storage() {
  __shared__ Storage storage;
  return storage;
}
#else
using emulator::block_storage;
#endif

__device__ __forceinline__ int thread_index() { return static_cast<int>(threadIdx.x); }
__device__ __forceinline__ int tile_index() { return static_cast<int>(blockIdx.x); }

/// The clips of one launch.
struct Clips {
  int first;  ///< In the batch.
  int width;
  Framing framing;  ///< The default, when lengths are in frames already.
  const void* device_lengths;
  bool lengths_are_64_bit;
  int host_lengths[launch_clips];

  __device__ __forceinline__ std::int64_t index() const { return first + blockIdx.y; }

  __device__ __forceinline__ int length() const {
    if (device_lengths == nullptr) return host_lengths[blockIdx.y];
    const std::int64_t length = lengths_are_64_bit
                                    ? static_cast<const std::int64_t*>(device_lengths)[index()]
                                    : static_cast<const std::int32_t*>(device_lengths)[index()];
    assert(length >= 0 && length <= width && "badline: a length is beyond the batch's width");
    return static_cast<int>(length);
  }

  __device__ __forceinline__ int frames() const { return framing.frames(length()); }
};

struct Sum {
  static constexpr float identity = 0;
  __device__ __forceinline__ static float join(float a, float b) { return a + b; }
};

struct Highest {
  static constexpr float identity = -3.0e38F;
  __device__ __forceinline__ static float join(float a, float b) { return a > b ? a : b; }
};

struct ReduceStorage {
  float values[block_threads];
  float groups[16];
};

/// Joins every thread's value in a fixed order, and gives all of them the result. All must call it.
/// It may be called again at once: each array is rewritten only after a barrier that follows its
/// last reading.
template <class Operation>
__device__ __forceinline__ float reduce_block(float value) {
  auto& shared = block_storage<ReduceStorage>();
  const int thread = thread_index();
  shared.values[thread] = value;
  __syncthreads();
  if (thread < 16) {
    BADLINE_UNROLL
    for (int i = 1; i < block_threads / 16; ++i) {
      value = Operation::join(value, shared.values[thread + 16 * i]);
    }
    shared.groups[thread] = value;
  }
  __syncthreads();
  value = shared.groups[0];
  BADLINE_UNROLL
  for (int i = 1; i < 16; ++i) value = Operation::join(value, shared.groups[i]);
  return value;
}

/// Joins `term(i)` over every `i` below `count`.
template <class Operation, class Term>
__device__ __forceinline__ float reduce_range(int count, const Term& term) {
  float value = Operation::identity;
  for (int i = thread_index(); i < count; i += block_threads) {
    value = Operation::join(value, term(i));
  }
  return reduce_block<Operation>(value);
}

}  // namespace badline::detail::gpu
