#include "loader/schedule.hpp"

#include <algorithm>
#include <set>

#include "badline/random.hpp"
#include "support/fixtures.hpp"

namespace badline {
namespace {

using detail::BatchSchedule;

std::vector<double> scheduled_durations(std::size_t count, Random& random) {
  std::vector<double> durations_s(count);
  for (double& duration_s : durations_s) duration_s = random.uniform(0.5, 20);
  return durations_s;
}

double padded_duration(const std::vector<std::size_t>& batch, const std::vector<double>& of_clips) {
  double longest_s = 0;
  for (const std::size_t clip : batch) longest_s = std::max(longest_s, of_clips[clip]);
  return longest_s * static_cast<double>(batch.size());
}

TEST(BatchSchedule, RanksGetEqualCountsAndEveryClipOnceWithinTheLimits) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const auto durations_s = scheduled_durations(1 + random.below(120), random);
    LoaderOptions options{.batch_size = random.below(9),
                          .buckets = random.below(6),
                          .shuffle = random.chance(0.8),
                          .world_size = 1 + random.below(7)};
    if (options.batch_size == 0 || random.chance(0.3)) {
      options.batch_duration_s = random.uniform(10, 100);
    }
    std::multiset<std::size_t> seen;
    std::set<std::size_t> counts;
    std::size_t largest = 0;
    for (options.rank = 0; options.rank < options.world_size; ++options.rank) {
      const BatchSchedule schedule(durations_s, options);
      const auto batches = schedule.deal(trial);
      counts.insert({batches.size(), schedule.steps()});
      for (const auto& batch : batches) {
        ASSERT_FALSE(batch.empty());
        seen.insert(batch.begin(), batch.end());
        largest = std::max(largest, batch.size());
        if (options.batch_duration_s == 0 || batch.size() == 1) continue;
        ASSERT_LE(padded_duration(batch, durations_s), options.batch_duration_s);
      }
    }
    ASSERT_EQ(counts.size(), 1) << trial;
    ASSERT_TRUE(options.batch_size == 0 || largest <= options.batch_size) << trial;
    ASSERT_EQ(std::set(seen.begin(), seen.end()).size(), durations_s.size()) << trial;
    ASSERT_LE(seen.size() - durations_s.size(), largest > 1 ? 0 : options.world_size - 1) << trial;
  }
}

TEST(BatchSchedule, TheSeedAloneDecidesTheOrder) {
  const BatchSchedule schedule(std::vector<double>(50), {.batch_size = 4});
  EXPECT_EQ(schedule.deal(1), schedule.deal(1));
  EXPECT_NE(schedule.deal(1), schedule.deal(2));
}

TEST(BatchSchedule, WithoutShufflingKeepsTheOrderOfTheClips) {
  const BatchSchedule schedule(std::vector<double>(5), {.batch_size = 2, .shuffle = false});
  EXPECT_EQ(schedule.deal(7), (std::vector<std::vector<std::size_t>>{{0, 1}, {2, 3}, {4}}));
}

TEST(BatchSchedule, BucketsLeaveLittlePaddingAndComeInNoOrder) {
  Random random(2);
  const auto durations_s = scheduled_durations(5000, random);
  double speech_s = 0;
  double padded_s = 0;
  std::vector<std::size_t> sizes;
  for (const auto& batch : BatchSchedule(durations_s, {.batch_duration_s = 200}).deal(0)) {
    for (const std::size_t clip : batch) speech_s += durations_s[clip];
    padded_s += padded_duration(batch, durations_s);
    sizes.push_back(batch.size());
  }
  EXPECT_GT(speech_s / padded_s, 0.96);
  EXPECT_GT(padded_s / sizes.size(), 0.85 * 200);
  std::size_t rises = 0;
  for (std::size_t i = 1; i < sizes.size(); ++i) rises += sizes[i] > sizes[i - 1];
  EXPECT_GT(rises, sizes.size() / 3);
}

TEST(BatchSchedule, RefusesOptionsThatCannotWork) {
  EXPECT_ERROR(BatchSchedule::check({}), "needs batch_size");
  EXPECT_ERROR(BatchSchedule::check({.batch_duration_s = -1}), "batch_duration_s is -1");
  EXPECT_ERROR(BatchSchedule::check({.batch_size = 1, .rank = 1}), "rank is 1 and world_size 1");
  EXPECT_ERROR(BatchSchedule({}, {.batch_size = 1}), "at least one clip");
}

}  // namespace
}  // namespace badline
