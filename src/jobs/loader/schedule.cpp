#include "loader/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "badline/random.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {

/// std::shuffle differs between standard libraries.
void shuffle_indices(std::span<std::size_t> indices, Random& random) {
  for (std::size_t left = indices.size(); left > 1; --left) {
    std::swap(indices[left - 1], indices[random.below(left)]);
  }
}

std::vector<std::size_t> indices_below(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

std::size_t count_buckets(std::span<const double> durations_s, const LoaderOptions& options) {
  if (options.buckets > 0) return std::min(options.buckets, durations_s.size());
  if (options.batch_duration_s == 0) return 1;
  // Each bucket ends in a short batch, so each should hold several.
  constexpr double batches_per_bucket = 4;
  constexpr double most = 30;
  const double total_s = std::accumulate(durations_s.begin(), durations_s.end(), 0.0);
  const double wanted = total_s / options.batch_duration_s / batches_per_bucket;
  return std::min(static_cast<std::size_t>(std::clamp(wanted, 1.0, most)), durations_s.size());
}

}  // namespace

void BatchSchedule::check(const LoaderOptions& options) {
  if (!std::isfinite(options.batch_duration_s) || options.batch_duration_s < 0) {
    fail("batch_duration_s is {}, and must be a number of seconds", options.batch_duration_s);
  }
  if (options.batch_size == 0 && options.batch_duration_s == 0) {
    fail("a loader needs batch_size (clips), batch_duration_s (padded seconds), or both");
  }
  constexpr std::size_t max_ranks = 1'000'000;
  if (options.rank >= options.world_size || options.world_size > max_ranks) {
    fail("rank is {} and world_size {}; rank must be below world_size, and that at most {}",
         options.rank, options.world_size, max_ranks);
  }
}

BatchSchedule::BatchSchedule(std::span<const double> durations_s, const LoaderOptions& options)
    : options_(options), order_(indices_below(durations_s.size())) {
  check(options);
  if (order_.empty()) fail("a loader needs at least one clip");
  const auto duration_of = [&](std::size_t index) { return durations_s[index]; };
  const std::size_t buckets = count_buckets(durations_s, options);
  if (buckets > 1) std::ranges::stable_sort(order_, {}, duration_of);
  for (std::size_t i = 0; i < buckets; ++i) {
    const std::size_t first = order_.size() * i / buckets;
    const Run bucket{first, order_.size() * (i + 1) / buckets - first};
    const auto clips = std::span(order_).subspan(bucket.first, bucket.count);
    add_bucket(bucket, duration_of(std::ranges::max(clips, {}, duration_of)));
  }
  even_out();
}

void BatchSchedule::add_bucket(Run bucket, double longest_s) {
  std::size_t size = bucket.count;
  if (options_.batch_size > 0) size = std::min(size, options_.batch_size);
  if (options_.batch_duration_s > 0 && longest_s * size > options_.batch_duration_s) {
    size = std::max<std::size_t>(1, options_.batch_duration_s / longest_s);
  }
  buckets_.push_back(bucket);
  for (std::size_t done = 0; done < bucket.count; done += size) {
    batches_.push_back({bucket.first + done, std::min(size, bucket.count - done)});
  }
}

void BatchSchedule::even_out() {
  const auto uneven = [&] { return batches_.size() % options_.world_size != 0; };
  const auto size_then_place = [](const Run& run) { return std::pair(run.count, run.first); };
  std::ranges::make_heap(batches_, {}, size_then_place);
  while (uneven() && batches_.front().count > 1) {
    std::ranges::pop_heap(batches_, {}, size_then_place);
    Run& largest = batches_.back();
    const std::size_t moved = largest.count / 2;
    largest.count -= moved;
    const Run half{largest.first + largest.count, moved};
    std::ranges::push_heap(batches_, {}, size_then_place);
    batches_.push_back(half);
    std::ranges::push_heap(batches_, {}, size_then_place);
  }
  std::ranges::sort(batches_, {}, &Run::first);
  for (std::size_t i = 0; uneven(); ++i) batches_.push_back(batches_[i]);
}

std::vector<std::vector<std::size_t>> BatchSchedule::deal(std::uint64_t seed) const {
  std::vector<std::size_t> order = order_;
  std::vector<std::size_t> step_order = indices_below(steps());
  if (options_.shuffle) {
    Random random(seed);
    for (const Run& bucket : buckets_) {
      shuffle_indices(std::span(order).subspan(bucket.first, bucket.count), random);
    }
    if (buckets_.size() > 1) shuffle_indices(step_order, random);
  }
  // A step is neighbouring batches, so that no rank waits for one with longer clips.
  std::vector<std::vector<std::size_t>> own;
  own.reserve(steps());
  for (const std::size_t step : step_order) {
    const Run& batch = batches_[step * options_.world_size + options_.rank];
    own.emplace_back(order.begin() + batch.first, order.begin() + batch.first + batch.count);
  }
  return own;
}

std::uint64_t BatchSchedule::fingerprint() const {
  std::uint64_t hash = derive_seed(options_.world_size, options_.shuffle ? "shuffled" : "in order");
  for (const std::size_t index : order_) hash = derive_seed(hash, index);
  for (const Run& bucket : buckets_) hash = derive_seed(hash, bucket.count);
  for (const Run& batch : batches_) hash = derive_seed(hash, batch.count);
  return hash;
}

}  // namespace badline::detail
