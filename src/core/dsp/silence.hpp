#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "dsp/levels.hpp"

namespace badline::detail {

/// A clip of `size` that holds `samples` from `start`, without their offset, and is silent
/// elsewhere.
inline std::vector<float> among_silence(std::span<const float> samples, std::size_t start,
                                        std::size_t size) {
  std::vector<float> clip;
  clip.reserve(size);
  clip.resize(start);
  clip.insert(clip.end(), samples.begin(), samples.end());
  subtract(std::span(clip).subspan(start), offset_beside_silence(samples));
  clip.resize(size);
  return clip;
}

}  // namespace badline::detail
