#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "badline/loader.hpp"

namespace badline::detail {

/// Which clips share a batch, and which rank gets it when. The batches' sizes are fixed when it is
/// made, so every epoch has as many; an epoch only deals the clips into them anew.
class BatchSchedule {
 public:
  /// Throws UsageError at options that cannot work.
  static void check(const LoaderOptions& options);
  static bool needs_durations(const LoaderOptions& options) {
    return options.batch_duration_s > 0 || options.buckets > 1;
  }

  /// `durations_s` has one for each clip, which may be 0 unless they are needed.
  BatchSchedule(std::span<const double> durations_s, const LoaderOptions& options);

  std::size_t steps() const { return batches_.size() / options_.world_size; }
  /// This rank's batches, as indices of clips.
  std::vector<std::vector<std::size_t>> deal(std::uint64_t seed) const;
  std::uint64_t fingerprint() const;

 private:
  /// A part of `order_`.
  struct Run {
    std::size_t first;
    std::size_t count;
  };

  void add_bucket(Run bucket, double longest_s);
  void even_out();

  LoaderOptions options_;
  std::vector<std::size_t> order_;
  std::vector<Run> buckets_;
  std::vector<Run> batches_;
};

}  // namespace badline::detail
