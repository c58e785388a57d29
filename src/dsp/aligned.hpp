#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <new>
#include <span>

namespace badline::detail {

/// Uninitialised floats, aligned for any vector width.
class AlignedFloats {
 public:
  AlignedFloats() = default;
  explicit AlignedFloats(std::size_t size)
      : data_(hwy::AllocateAligned<float>(size + 1)), size_(size) {
    if (!data_) throw std::bad_alloc();
  }

  float* data() { return data_.get(); }
  const float* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::span<float> span() { return {data(), size_}; }
  std::span<const float> span() const { return {data(), size_}; }

 private:
  hwy::AlignedFreeUniquePtr<float[]> data_;
  std::size_t size_ = 0;
};

}  // namespace badline::detail
