#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace badline::detail {

/// Uninitialised floats, aligned for any vector width. They lie inside a plain allocation, because
/// glibc seldom reuses a freed aligned one, and the heap would grow with every clip.
class AlignedFloats {
 public:
  AlignedFloats() = default;
  explicit AlignedFloats(std::size_t size)
      : storage_(std::make_unique_for_overwrite<float[]>(size + alignment / sizeof(float))) {
    void* start = storage_.get();
    std::size_t room = size * sizeof(float) + alignment;
    floats_ = {static_cast<float*>(std::align(alignment, size * sizeof(float), start, room)), size};
  }

  float* data() { return floats_.data(); }
  const float* data() const { return floats_.data(); }
  std::size_t size() const { return floats_.size(); }
  std::span<float> span() { return floats_; }
  std::span<const float> span() const { return floats_; }

 private:
  static constexpr std::size_t alignment = 64;

  std::unique_ptr<float[]> storage_;
  std::span<float> floats_;
};

}  // namespace badline::detail
