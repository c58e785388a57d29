#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace badline::detail {

/// A clip of `size` that holds `samples` from `start`, and is silent elsewhere.
inline std::vector<float> among_silence(std::span<const float> samples, std::size_t start,
                                        std::size_t size) {
  std::vector<float> clip;
  clip.reserve(size);
  clip.resize(start);
  clip.insert(clip.end(), samples.begin(), samples.end());
  clip.resize(size);
  return clip;
}

}  // namespace badline::detail
