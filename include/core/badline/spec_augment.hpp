#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "badline/features.hpp"

namespace badline {

/// The defaults are FastConformer's. A mask's width is drawn evenly from those below its limit.
struct SpecAugmentOptions {
  int freq_masks = 2;
  int freq_width = 27;
  int time_masks = 10;
  double time_width = 0.05;   ///< Below 1, a fraction of the clip's frames; otherwise frames.
  int time_warp = 0;          ///< The most frames by which one inner frame is moved.
  std::string fill = "zero";  ///< Or "mean": that of the clip's frames before they are changed.
};

/// SpecAugment (Park et al., arXiv 1904.08779) whose draws depend on the seed, the clip's id and
/// the epoch alone. It leaves padding as it is. Any number of threads may share one.
class SpecAugment {
 public:
  explicit SpecAugment(SpecAugmentOptions options = {}, std::uint64_t seed = 0);

  /// Warps and masks a batch in place.
  void operator()(Features& features, std::span<const std::string> ids, std::uint64_t epoch = 0,
                  int threads = 0) const;

  /// What each clip's masks are drawn from, here and in badline/cuda.hpp.
  std::vector<std::uint64_t> mask_seeds(std::span<const std::string> ids,
                                        std::uint64_t epoch = 0) const;
  /// On the caller's own memory. `out` is `in` itself, or does not overlap it.
  void write(std::span<const float> in, std::span<float> out, const FeatureShape& shape,
             std::span<const std::int64_t> frames, std::span<const std::uint64_t> mask_seeds,
             int threads = 0) const;

  const SpecAugmentOptions& options() const { return options_; }
  std::uint64_t seed() const { return seed_; }

 private:
  SpecAugmentOptions options_;
  std::uint64_t seed_;
};

}  // namespace badline
