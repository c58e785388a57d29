#include "core/features/signals.hpp"
#include "device.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

using Sizes = std::vector<std::int64_t>;
constexpr Layout both_layouts[] = {Layout::mels_frames, Layout::frames_mels};

class Kernels : public OnDevice {
 protected:
  template <class Type = float>
  Features log_mel(const LogMelOptions& options, const std::vector<float>& padded,
                   const Sizes& lengths, const SpecAugment* masks = nullptr,
                   Layout layout = Layout::mels_frames, cuda::Dtype dtype = cuda::Dtype::float32) {
    const cuda::LogMel on_device(options);
    const auto width = static_cast<std::int64_t>(padded.size() / lengths.size());
    const FeatureShape shape = on_device.shape(lengths.size(), width, layout);
    const cuda::Audio audio{upload(padded), width, {.host = lengths}};
    const cuda::Output out{
        allocate<Type>(shape.size()), shape, dtype, {allocate<std::int64_t>(shape.clips)}};
    const cuda::Queue work = queue(cuda::LogMel::workspace_bytes(shape));
    if (masks == nullptr) {
      on_device(audio, out, work);
    } else {
      on_device(audio, out, {masks->options(), masks->mask_seeds(numbered_ids(shape.clips))}, work);
    }
    return {shape, converted<float>(download<Type>(out.data, shape.size())),
            download<std::int64_t>(out.frames.data, shape.clips)};
  }

  template <class Type = float>
  std::vector<float> augment(const SpecAugment& masks, const Features& features, bool in_place,
                             cuda::Dtype dtype = cuda::Dtype::float32) {
    const FeatureShape& shape = features.shape;
    Type* in = upload(converted<Type>(features.values));
    const cuda::Output out{in_place ? in : allocate<Type>(shape.size()), shape, dtype};
    cuda::spec_augment(in, out, {.host = features.frames},
                       {masks.options(), masks.mask_seeds(numbered_ids(shape.clips))},
                       queue(cuda::spec_augment_workspace_bytes(out, masks.options(), in_place)));
    return converted<float>(download<Type>(out.data, shape.size()));
  }

  template <class Type>
  void check_short_floats(cuda::Dtype dtype, double precision) {
    const auto rounded = [](const std::vector<float>& values) {
      return converted<float>(converted<Type>(values));
    };
    Features features = positive_features({2, 20, 90}, {90, 41});
    features.values = rounded(features.values);
    const SpecAugment masks;
    const SpecAugment warps({.time_warp = 9, .fill = "mean"});
    for (const bool in_place : {false, true}) {
      EXPECT_EQ(augment<Type>(masks, features, in_place, dtype), on_cpu(masks, features));
      EXPECT_LT(
          widest_gap(augment<Type>(warps, features, in_place, dtype), on_cpu(warps, features)),
          precision);
    }
    const std::vector<float> audio = swelling_noise(4000);
    EXPECT_EQ(log_mel<Type>({.mels = 20}, audio, {4000}, &masks, Layout::mels_frames, dtype).values,
              rounded(log_mel({.mels = 20}, audio, {4000}, &masks).values));
  }

  static std::vector<float> on_cpu(const SpecAugment& masks, Features features) {
    masks(features, numbered_ids(features.shape.clips));
    return features.values;
  }
};

TEST_F(Kernels, MakeTheSameLogMelAsTheCpuInEveryStyle) {
  const Sizes lengths = {11000, 2721, 0};
  const std::vector<float> padded = padded_noise(lengths, 11003);
  for (const LogMelOptions& options : every_mel_style()) {
    const Features expected = LogMel(options)(padded, lengths);
    const Features made = log_mel(options, padded, lengths);
    EXPECT_EQ(made.frames, expected.frames) << describe_style(options);
    EXPECT_LT(widest_gap(made.values, expected.values), 5e-4) << describe_style(options);
  }
}

TEST_F(Kernels, TakeClipsAboutAsShortAsAFrame) {
  const Sizes lengths = {1, 2, 159, 160, 199, 201, 399, 400, 559, 560};
  const std::vector<float> padded = padded_noise(lengths, 560);
  for (LogMelOptions options : every_mel_style()) {
    options.mels = 5;
    options.normalize = false;
    const Features expected = LogMel(options)(padded, lengths);
    // A clip of a sample or two is a pure tone when reflected, and its other bands are rounding.
    const Features made = log_mel(options, padded, lengths);
    const std::size_t tones = expected.shape.index(2, 0, 0);
    EXPECT_EQ(made.frames, expected.frames) << describe_style(options);
    EXPECT_LT(widest_gap(std::span(made.values).subspan(tones),
                         std::span(expected.values).subspan(tones)),
              5e-4);
    EXPECT_LT(widest_gap(made.values, expected.values), 0.1) << describe_style(options);
  }
}

TEST_F(Kernels, ReportNoFramesForABatchShorterThanOne) {
  EXPECT_EQ(log_mel({.mels = 3}, swelling_noise(200), {100, 7}).frames, (Sizes{0, 0}));
}

TEST_F(Kernels, NormalizeSilenceToZero) {
  const Features made = log_mel({.mels = 4}, std::vector<float>(48000), {48000});
  EXPECT_EQ(made.values, std::vector<float>(4 * 300));
}

TEST_F(Kernels, GiveAClipTheSameBitsAloneAndInABatch) {
  const Sizes lengths = {5000, 12000};
  const SpecAugment masks({.freq_width = 4, .time_warp = 5, .fill = "mean"});
  for (const char* style : {"nemo", "whisper"}) {
    const LogMelOptions options{.style = style, .mels = 10};
    const Features alone =
        log_mel(options, swelling_noise(5000, 0), {5000}, &masks, Layout::frames_mels);
    Features batch =
        log_mel(options, padded_noise(lengths, 12000), lengths, &masks, Layout::frames_mels);
    batch.values.resize(alone.values.size());
    EXPECT_EQ(batch.values, alone.values) << style;
  }
}

TEST_F(Kernels, MaskAsTheyMakeFeatures) {
  const Sizes lengths = {44000, 9000};
  const std::vector<float> padded = padded_noise(lengths, 44000);
  const SpecAugment masks({.freq_width = 6, .time_warp = 12, .fill = "mean"}, 7);
  for (const char* style : {"nemo", "whisper", "kaldi"}) {
    for (const Layout layout : both_layouts) {
      const LogMelOptions options{.style = style, .mels = 18};
      const Features plain = LogMel(options)(padded, lengths, {.layout = layout});
      const Features made = log_mel(options, padded, lengths, &masks, layout);
      EXPECT_LT(widest_gap(made.values, on_cpu(masks, plain)), 5e-4) << style;
    }
  }
}

TEST_F(Kernels, MaskTheSameCellsAsTheCpu) {
  const SpecAugmentOptions settings[] = {
      {}, {.freq_masks = 128, .freq_width = 2, .time_masks = 128, .time_width = 2}};
  for (const SpecAugmentOptions& options : settings) {
    for (const Layout layout : both_layouts) {
      for (const int mels : {1, 80, 300}) {
        const Features features = positive_features({4, mels, 130, layout}, {130, 64, 1, 0});
        const SpecAugment masks(options, mels);
        const std::vector<float> expected = on_cpu(masks, features);
        EXPECT_NE(expected, features.values);
        EXPECT_EQ(augment(masks, features, true), expected);
        EXPECT_EQ(augment(masks, features, false), expected);
      }
    }
  }
}

TEST_F(Kernels, WarpAndFillWithTheMeanAsTheCpuDoes) {
  const SpecAugment masks({.time_warp = 40, .fill = "mean"});
  for (const Layout layout : both_layouts) {
    const Features features = positive_features({4, 40, 300, layout}, {300, 257, 83, 20});
    for (const bool in_place : {false, true}) {
      EXPECT_LT(widest_gap(augment(masks, features, in_place), on_cpu(masks, features)), 2e-6);
    }
  }
}

TEST_F(Kernels, TakeTheMostBandsAllowed) {
  const SpecAugment masks({.freq_width = 4096, .time_width = 0.1});
  const Features features = positive_features({1, 4095, 64, Layout::frames_mels}, {64});
  EXPECT_EQ(augment(masks, features, false), on_cpu(masks, features));
}

TEST_F(Kernels, WorkInFloat16) { check_short_floats<__half>(cuda::Dtype::float16, 0x1p-10); }
TEST_F(Kernels, WorkInBfloat16) {
  check_short_floats<__nv_bfloat16>(cuda::Dtype::bfloat16, 0x1p-7);
}

TEST_F(Kernels, TakeMoreClipsThanOneLaunchHolds) {
  Sizes lengths(260);
  for (std::size_t i = 0; i < lengths.size(); ++i) lengths[i] = i % 50 < 10 ? 900 + i : 0;
  const std::vector<float> padded = padded_noise(lengths, 1200);
  const LogMelOptions options{.style = "whisper", .mels = 3};
  const SpecAugment masks({.freq_width = 2, .time_masks = 1, .time_width = 4, .fill = "mean"});
  const Features plain = LogMel(options)(padded, lengths);
  const Features made = log_mel(options, padded, lengths, &masks);
  EXPECT_EQ(made.frames, plain.frames);
  EXPECT_LT(widest_gap(made.values, on_cpu(masks, plain)), 5e-4);
}

TEST_F(Kernels, ReadLengthsOfEitherWidthOnTheDevice) {
  const Features features = positive_features({3, 30, 70}, {70, 33, 50});
  const SpecAugment masks;
  const auto seeds = masks.mask_seeds(numbered_ids(3));
  const cuda::Counts<const void> both[] = {
      {upload(features.frames), true}, {upload(converted<std::int32_t>(features.frames)), false}};
  for (const auto& lengths : both) {
    const cuda::Output out{.data = upload(features.values),
                           .shape = features.shape,
                           .frames = {allocate<std::int32_t>(3), false}};
    cuda::spec_augment(out.data, out, {.device = lengths}, {{}, seeds}, queue(0));
    EXPECT_EQ(download<float>(out.data, features.values.size()), on_cpu(masks, features));
    EXPECT_EQ(download<std::int32_t>(out.frames.data, 3), (std::vector{70, 33, 50}));
  }
}

TEST_F(Kernels, AreNotLaunchedOnBadArguments) {
  const cuda::LogMel on_device;
  const FeatureShape shape = on_device.shape(2, 1600, Layout::mels_frames);
  const cuda::Queue work = queue(cuda::LogMel::workspace_bytes(shape));
  const Sizes lengths = {1600, 1601};
  EXPECT_ERROR(on_device({nullptr, 1600, {.host = lengths}}, {nullptr, shape}, work),
               "the length of clip 1 is 1601, but must be from 0 to 1600");
  EXPECT_ERROR(on_device({nullptr, 3200}, {nullptr, shape}, work), "needs 20 frames in the output");
  EXPECT_ERROR(on_device({nullptr, 1600}, {nullptr, shape}, queue(64)), "workspace has 64 bytes");
  EXPECT_ERROR(on_device({nullptr, 1600}, {nullptr, shape}, {}, work), "needs 2 ids, but got 0");
  EXPECT_ERROR(cuda::LogMel({}, 99), "device is 99");
}

#ifndef BADLINE_CUDA_EMULATED
TEST(WithNoGpu, AskingForOneIsAnError) {
  if (cuda::device_count() > 0) GTEST_SKIP() << "there is a GPU";
  EXPECT_ERROR(cuda::LogMel(), "CUDA could not find a GPU");
}
#endif

}  // namespace
}  // namespace badline::test
