#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <memory>
#include <span>
#include <vector>

#include "badline/cuda.hpp"

namespace badline::test {

/// Skips without a GPU. Everything runs on a stream that the default one does not wait for.
class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    if (cuda::device_count() == 0) GTEST_SKIP() << "there is no GPU";
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), cudaSuccess);
  }

  void TearDown() override {
    for (void* block : blocks_) cudaFree(block);
    if (stream_ != nullptr) cudaStreamDestroy(stream_);
  }

  template <class T>
  T* allocate(std::size_t count) {
    EXPECT_EQ(cudaMalloc(&blocks_.emplace_back(), count * sizeof(T)), cudaSuccess);
    return static_cast<T*>(blocks_.back());
  }

  template <class T>
  T* upload(const std::vector<T>& values) {
    T* memory = allocate<T>(values.size());
    copy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
  }

  template <class T>
  std::vector<T> download(const void* memory, std::size_t count) {
    std::vector<T> values(count);
    copy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }

  cuda::Queue queue(std::size_t workspace_bytes) {
    return {stream_, {allocate<std::byte>(workspace_bytes), workspace_bytes}};
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    EXPECT_EQ(cudaMemcpyAsync(to, from, bytes, kind, stream_), cudaSuccess);
    EXPECT_EQ(cudaStreamSynchronize(stream_), cudaSuccess);
  }

  cudaStream_t stream_ = nullptr;
  std::vector<void*> blocks_;
};

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
  std::vector<To> out;
  out.reserve(values.size());
  for (const From& value : values) out.push_back(static_cast<To>(value));
  return out;
}

}  // namespace badline::test
