#pragma once

// Stands in for the toolkit's header, so that the library's own source, kernels included, compiles
// as C++ and runs on the CPU in the tests. It has only what the library and its tests use.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <typeinfo>
#include <utility>
#include <vector>

#define BADLINE_CUDA_EMULATED 1

struct dim3 {
  explicit dim3(unsigned across = 1, unsigned down = 1) : x(across), y(down) {}
  unsigned x;
  unsigned y;
};

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;

namespace badline::emulator {

/// Between barriers, a block's threads run one at a time, and so do a grid's blocks. A kernel with
/// a race gives different results in different orders.
enum class Order { forwards, backwards, shuffled };

struct State {
  Order order = Order::shuffled;
  int allocations = 0;
  int waits = 0;
  int copies = 0;
  std::vector<cudaStream_t> launches;
  /// A stream, and another that was made to wait for it.
  std::vector<std::pair<cudaStream_t, cudaStream_t>> orderings;
  bool capturing = false;  ///< Streams say that they are being captured into a graph.
};
State& state();

/// Throws std::logic_error at a launch that a GPU would refuse, and when some of a block's threads
/// wait at a barrier that others do not reach.
void run_grid(dim3 grid, dim3 block, cudaStream_t stream, const std::function<void()>& kernel);
void wait_at_barrier(int line);

/// The block's shared memory of this type. It starts as NaNs, whatever an earlier block left.
void* shared_bytes(const std::type_info& type, std::size_t size);

template <class Storage>
Storage& block_storage() {
  return *static_cast<Storage*>(shared_bytes(typeid(Storage), sizeof(Storage)));
}

}  // namespace badline::emulator

#define __device__
#define __global__ inline
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __syncthreads() ::badline::emulator::wait_at_barrier(__LINE__)
#define __logf std::log

inline dim3 threadIdx;
inline dim3 blockIdx;
inline dim3 gridDim;

using std::min;
inline std::uint32_t __umulhi(std::uint32_t a, std::uint32_t b) {
  return std::uint64_t{a} * b >> 32;
}

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive };
constexpr unsigned cudaStreamNonBlocking = 1;
constexpr unsigned cudaEventDisableTiming = 2;

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t) { return "no error"; }
inline cudaError_t cudaSetDevice(int) { return cudaSuccess; }
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaGetDeviceCount(int* count);
/// The memory starts as NaNs.
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind,
                            cudaStream_t);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);

struct cudaLaunchConfig_t {
  dim3 gridDim = dim3();
  dim3 blockDim = dim3();
  cudaStream_t stream = nullptr;
};

template <class Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Arguments),
                               const Arguments& arguments) {
  badline::emulator::run_grid(config->gridDim, config->blockDim, config->stream,
                              [&] { kernel(arguments); });
  return cudaSuccess;
}
