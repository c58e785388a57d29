#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <string>

#include "badline/cuda.hpp"
#include "block.cuh"

// The library's dealings with the CUDA runtime.
namespace badline::detail::gpu {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the caller's next check would report it again.
  throw Error(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(status));
}

/// Makes a device current for as long as it lives.
class DeviceScope {
 public:
  explicit DeviceScope(int device) : device_(device) {
    int count = 0;
    check(cudaGetDeviceCount(&count), "find a GPU");
    require_within("device", device, 0, count - 1);
    check(cudaGetDevice(&before_), "find the current GPU");
    if (device_ != before_) check(cudaSetDevice(device_), "select the GPU");
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (device_ != before_) cudaSetDevice(before_);
  }

 private:
  int device_;
  int before_ = 0;
};

/// Copies to new memory on the current device. It waits on a stream of its own, so that any stream
/// may read the copy afterwards, and other work is not waited for.
inline std::shared_ptr<void> upload(const void* data, std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate tables");
  std::shared_ptr<void> owner(memory, [](void* block) { cudaFree(block); });
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
  const std::shared_ptr<CUstream_st> stream_owner(stream, cudaStreamDestroy);
  check(cudaMemcpyAsync(memory, data, bytes, cudaMemcpyHostToDevice, stream), "upload tables");
  check(cudaStreamSynchronize(stream), "upload tables");
  return owner;
}

/// Seeds and lengths from the host travel as kernel arguments, which a CUDA graph records once.
inline void refuse_to_freeze(cudaStream_t stream, bool masks, const cuda::Lengths& lengths) {
  if (!masks && lengths.host.empty()) return;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status), "tell whether a graph is being captured");
  if (status == cudaStreamCaptureStatusNone) return;
  throw UsageError(masks ? "a captured CUDA graph would give every batch the same masks; capture "
                           "the log-mel alone, and apply SpecAugment after each replay"
                         : "a captured CUDA graph would give every batch the same lengths; put "
                           "them on the GPU, where each replay reads them anew");
}

template <class Arguments>
void launch(void (*kernel)(Arguments), int tiles, int clips, cudaStream_t stream,
            const Arguments& arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(tiles, clips);
  config.blockDim = dim3(block_threads);
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, arguments), "launch a kernel");
}

/// Calls `queue_work(clips, count)` for each run of clips that fits one launch.
template <class QueueWork>
void for_each_launch(const cuda::Lengths& lengths, std::int64_t batch, std::int64_t width,
                     const Framing& framing, const QueueWork& queue_work) {
  if (!lengths.host.empty()) {
    if (lengths.device.data != nullptr) {
      throw UsageError("give lengths on the host or on the device, not both");
    }
    require_lengths(lengths.host, batch, width);
  }
  Clips clips{0, static_cast<int>(width), framing, lengths.device.data, lengths.device.is_64_bit};
  for (; clips.first < batch; clips.first += launch_clips) {
    const auto count = static_cast<int>(std::min<std::int64_t>(launch_clips, batch - clips.first));
    for (int i = 0; i < count; ++i) {
      clips.host_lengths[i] =
          static_cast<int>(lengths.host.empty() ? width : lengths.host[clips.first + i]);
    }
    queue_work(clips, count);
  }
}

/// Lays arrays out one after another. With no memory behind it, it only adds up their sizes.
class Workspace {
 public:
  explicit Workspace(std::span<std::byte> memory = {}) : memory_(memory) {}

  template <class T>
  T* take(std::int64_t count) {
    const std::size_t start = used_;
    used_ += (count * sizeof(T) + 127) / 128 * 128;
    return used_ <= memory_.size() ? reinterpret_cast<T*>(memory_.data() + start) : nullptr;
  }

  std::size_t used() const { return used_; }

  void require_fit() const {
    if (used_ <= memory_.size() && reinterpret_cast<std::uintptr_t>(memory_.data()) % 16 == 0) {
      return;
    }
    throw UsageError("the workspace has " + std::to_string(memory_.size()) + " bytes, but needs " +
                     std::to_string(used_) + ", aligned to 16");
  }

 private:
  std::span<std::byte> memory_;
  std::size_t used_ = 0;
};

}  // namespace badline::detail::gpu
