#include "badline/spec_augment.hpp"

#include <numeric>

#include "core/features/signals.hpp"
#include "features/masks.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

Features augmented(const SpecAugment& masks, Features features, std::uint64_t epoch = 0) {
  masks(features, numbered_ids(features.shape.clips), epoch);
  return features;
}

TEST(SpecAugment, DependsOnSeedIdAndEpoch) {
  const Features plain = positive_features({1, 80, 400}, {400});
  const std::vector<float> first = augmented(SpecAugment(), plain).values;
  EXPECT_EQ(augmented(SpecAugment(), plain).values, first);
  EXPECT_NE(augmented(SpecAugment({}, 1), plain).values, first);
  EXPECT_NE(augmented(SpecAugment(), plain, 1).values, first);
  Features renamed = plain;
  SpecAugment()(renamed, std::vector<std::string>{"another"});
  EXPECT_NE(renamed.values, first);
}

TEST(SpecAugment, IgnoresBatchPaddingAndLayoutAndLeavesPaddingAlone) {
  const SpecAugment masks({.time_warp = 20});
  const Features alone = augmented(masks, positive_features({1, 40, 150}, {150}));
  for (const Layout layout : {Layout::mels_frames, Layout::frames_mels}) {
    const Features plain = positive_features({3, 40, 200, layout}, {150, 200, 0});
    const Features batch = augmented(masks, plain);
    for (int mel = 0; mel < 40; ++mel) {
      for (int frame = 0; frame < 200; ++frame) {
        ASSERT_EQ(batch.at(0, mel, frame), (frame < 150 ? alone : plain).at(0, mel, frame));
        ASSERT_EQ(batch.at(2, mel, frame), plain.at(2, mel, frame));
      }
    }
  }
}

/// The mean and the largest count of cells masked in a clip of one band or one frame.
std::pair<double, int> masked_counts(const SpecAugmentOptions& options, int mels, int frames) {
  constexpr int clips = 2000;
  const Features made =
      augmented(SpecAugment(options),
                positive_features({clips, mels, frames}, std::vector<std::int64_t>(clips, frames)));
  std::pair<double, int> counts;
  for (int clip = 0; clip < clips; ++clip) {
    const float* cells = &made.values[clip * mels * frames];
    const auto count = static_cast<int>(std::count(cells, cells + mels * frames, 0.0F));
    counts = {counts.first + 1.0 * count / clips, std::max(counts.second, count)};
  }
  return counts;
}

TEST(SpecAugment, DrawsWidthsEvenlyBelowTheLimit) {
  const std::pair<double, int> all[] = {
      masked_counts({.freq_masks = 1, .freq_width = 20, .time_masks = 0}, 80, 1),
      masked_counts({.freq_masks = 1, .freq_width = 999, .time_masks = 0}, 20, 1),
      masked_counts({.freq_masks = 0, .time_masks = 1, .time_width = 20}, 1, 100),
      masked_counts({.freq_masks = 0, .time_masks = 1, .time_width = 0.125}, 1, 160)};
  for (const auto& counts : all) {
    EXPECT_NEAR(counts.first, 9.5, 0.4);
    EXPECT_EQ(counts.second, 19);
  }
}

TEST(SpecAugment, KeepsItsMasksWhenMoreAreAdded) {
  const Features plain = positive_features({1, 80, 300}, {300});
  const Features few = augmented(SpecAugment({.freq_masks = 1, .time_masks = 2}), plain);
  const Features more = augmented(SpecAugment({.time_warp = 5}), plain);
  EXPECT_GT(std::ranges::count(few.values, 0), 0);
  for (std::size_t i = 0; i < few.values.size(); ++i) {
    ASSERT_TRUE(few.values[i] != 0 || more.values[i] == 0);
  }
}

TEST(SpecAugment, FillsWithTheMeanOfTheFramesThatAreNotPadding) {
  const Features alone = positive_features({1, 30, 100}, {100});
  const double mean = std::accumulate(alone.values.begin(), alone.values.end(), 0.0) / 3000;
  for (const Layout layout : {Layout::mels_frames, Layout::frames_mels}) {
    const Features plain = positive_features({1, 30, 140, layout}, {100});
    std::vector<float> expected = augmented(SpecAugment(), plain).values;
    std::ranges::replace(expected, 0.0F, static_cast<float>(mean));
    EXPECT_LT(widest_gap(augmented(SpecAugment({.fill = "mean"}), plain).values, expected), 1e-6);
  }
}

TEST(SpecAugment, WarpsTimeInOrderAndWithinItsLimit) {
  constexpr int clips = 300;
  constexpr int frames = 40;
  for (const Layout layout : {Layout::mels_frames, Layout::frames_mels}) {
    Features ramp{{clips, 2, frames, layout},
                  std::vector<float>(clips * 2 * frames),
                  std::vector<std::int64_t>(clips, frames)};
    for (int i = 0; i < clips * 2 * frames; ++i) {
      ramp.values[ramp.shape.index(i / frames / 2, i / frames % 2, i % frames)] = i % frames;
    }
    const Features made =
        augmented(SpecAugment({.freq_masks = 0, .time_masks = 0, .time_warp = 6}), ramp);
    std::vector<float> shifts;
    for (int clip = 0; clip < clips; ++clip) {
      EXPECT_EQ(made.at(clip, 1, 0), 0);
      EXPECT_EQ(made.at(clip, 1, frames - 1), frames - 1);
      for (int frame = 1; frame < frames; ++frame) {
        ASSERT_GT(made.at(clip, 1, frame), made.at(clip, 1, frame - 1));
        shifts.push_back(made.at(clip, 1, frame) - static_cast<float>(frame));
      }
    }
    EXPECT_EQ(std::ranges::min(shifts), -6);
    EXPECT_EQ(std::ranges::max(shifts), 6);
  }
}

TEST(SpecAugment, NeverReachesOutsideAClip) {
  Random random(4);
  for (int trial = 0; trial < 20000; ++trial) {
    const int size = static_cast<int>(random.below(trial % 2 == 0 ? 30 : 1 << 30));
    const detail::MaskPlan plan{.time_warp = static_cast<int>(random.below(12)),
                                .time_width = trial % 3 == 0 ? 50 : random.uniform()};
    const detail::MaskSpan span = plan.time_mask(random.bits(), 0, size);
    ASSERT_TRUE(0 <= span.begin && span.begin <= span.end && span.end <= size);
    if (size == 0) continue;
    const auto source = plan.warp(random.bits(), size).source(static_cast<int>(random.below(size)));
    ASSERT_TRUE(source.frame >= 0 && source.frame + (source.fraction != 0) < size);
  }
}

TEST(SpecAugment, LeavesItsInputAloneWhenWritingElsewhere) {
  const SpecAugment masks({.time_warp = 10, .fill = "mean"});
  const Features plain = positive_features({2, 30, 100}, {100, 60});
  std::vector<float> out(plain.values.size());
  masks.write(plain.values, out, plain.shape, plain.frames, masks.mask_seeds(numbered_ids(2)));
  EXPECT_EQ(out, augmented(masks, plain).values);
}

TEST(SpecAugment, SaysWhatIsAllowed) {
  EXPECT_ERROR(SpecAugment({.time_masks = 129}), "time_masks is 129, but must be from 0 to 128");
  EXPECT_ERROR(SpecAugment({.fill = "noise"}), "must be one of: zero, mean");
  for (const double width : {1.0, 2.5, -0.1, double{NAN}}) {
    EXPECT_ERROR(SpecAugment({.time_width = width}),
                 "a fraction from 0 to below 1, or whole frames");
  }
  Features features = positive_features({2, 4, 10}, {10, 11});
  EXPECT_ERROR(SpecAugment()(features, numbered_ids(3)), "needs 2 ids, but got 3");
  EXPECT_ERROR(SpecAugment()(features, numbered_ids(2)), "the length of clip 1 is 11");
  const std::span<float> all = features.values;
  const std::int64_t frames[] = {10};
  const std::uint64_t seeds[] = {0};
  EXPECT_ERROR(SpecAugment().write(all.first(40), all.subspan(1, 40), {1, 4, 10}, frames, seeds),
               "the output overlaps");
}

}  // namespace
}  // namespace badline::test
