#include "badline/log_mel.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/parallel.hpp"
#include "features/clip_bands.hpp"
#include "features/mel_styles.hpp"
#include "features/row_loops.hpp"

namespace badline {
namespace detail {
namespace {

BandScale standard_scale_of(std::span<const float> band) {
  // Measured from the first value, the mean of a constant band is exact. The scale would magnify
  // any error in it a hundred thousand times.
  const float first = band[0];
  const double offset = sum_over(band, [first](float x) { return x - first; }) / band.size();
  const auto mean = static_cast<float>(first + offset);
  const double squares = sum_over(band, [mean](float x) { return (x - mean) * (x - mean); });
  return standard_scale(mean, static_cast<float>(squares), static_cast<int>(band.size()));
}

void normalize_bands(const MelPlan& plan, float* bands, std::size_t pitch, std::size_t frames) {
  if (plan.normalization == Normalization::none || frames == 0) return;
  const bool whisper = plan.normalization == Normalization::whisper;
  float peak = -std::numeric_limits<float>::infinity();
  for (int mel = 0; whisper && mel < plan.mels; ++mel) {
    peak = std::max(peak, highest_of({bands + mel * pitch, frames}));
  }
  const float floor = whisper_floor(peak);
  for (int mel = 0; mel < plan.mels; ++mel) {
    float* band = bands + mel * pitch;
    const BandScale scale = whisper ? whisper_scale() : standard_scale_of({band, frames});
    visit_in_blocks(frames, [=](std::size_t i, std::size_t) { band[i] = scale(band[i], floor); });
  }
}

void require_audio(std::span<const float> clip, std::size_t index) {
  if (sum_over(clip, [](float x) { return is_audio_sample(x) ? 0.0F : 1.0F; }) == 0) return;
  throw AudioError("clip " + std::to_string(index) +
                   " holds a sample that is not finite, or is beyond 100; full scale must be 1");
}

/// Fills one clip's part of a batch.
void write_clip_features(const MelPlan& plan, std::span<const float> clip,
                         const FeatureShape& shape, float* out) {
  const std::size_t frames = plan.framing.frames(static_cast<int>(clip.size()));
  const bool direct = shape.layout == Layout::mels_frames;
  const std::size_t pitch = direct ? shape.frames : frames;
  const std::unique_ptr<float[]> spare(direct ? nullptr : new float[plan.mels * frames]);
  float* bands = direct ? out : spare.get();
  write_clip_bands(plan, clip, bands, pitch);
  normalize_bands(plan, bands, pitch, frames);
  if (direct) {
    for (int mel = 0; mel < plan.mels; ++mel) {
      std::fill(out + mel * pitch + frames, out + (mel + 1) * pitch, 0.0F);
    }
    return;
  }
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (int mel = 0; mel < plan.mels; ++mel) *out++ = bands[mel * pitch + frame];
  }
  std::fill_n(out, (shape.frames - frames) * plan.mels, 0.0F);
}

std::int64_t padded_width(std::size_t samples, std::size_t clips) {
  if (clips == 0 ? samples == 0 : samples % clips == 0) return clips == 0 ? 0 : samples / clips;
  throw UsageError(std::to_string(samples) + " samples do not make " + std::to_string(clips) +
                   " rows of equal width");
}

}  // namespace
}  // namespace detail

LogMel::LogMel(LogMelOptions options)
    : options_(std::move(options)),
      plan_(std::make_shared<detail::MelPlan>(detail::make_mel_plan(options_))) {}

std::int64_t LogMel::frames(std::int64_t samples) const {
  return shape(1, samples, Layout::mels_frames).frames;
}

FeatureShape LogMel::shape(std::int64_t clips, std::int64_t width, Layout layout) const {
  return plan_->shape(clips, width, layout);
}

Features LogMel::operator()(std::span<const float> audio, Layout layout) const {
  const std::int64_t lengths[] = {static_cast<std::int64_t>(audio.size())};
  return (*this)(audio, lengths, {.layout = layout});
}

Features LogMel::operator()(std::span<const float> padded, std::span<const std::int64_t> lengths,
                            const FeatureOptions& options) const {
  const std::int64_t width = detail::padded_width(padded.size(), lengths.size());
  Features features{shape(lengths.size(), width, options.layout)};
  features.values.resize(features.shape.size());
  write(padded, lengths, features.values, options);
  for (const std::int64_t length : lengths) features.frames.push_back(frames(length));
  return features;
}

void LogMel::write(std::span<const float> padded, std::span<const std::int64_t> lengths,
                   std::span<float> out, const FeatureOptions& options) const {
  const std::int64_t width = detail::padded_width(padded.size(), lengths.size());
  const FeatureShape batch = shape(lengths.size(), width, options.layout);
  detail::require_lengths(lengths, batch.clips, width);
  detail::require_count("output values", out.size(), batch.size());
  detail::parallel_for(lengths.size(), options.threads, [&](std::size_t i) {
    const auto clip = padded.subspan(i * width, lengths[i]);
    detail::require_audio(clip, i);
    detail::write_clip_features(*plan_, clip, batch, out.data() + batch.index(i, 0, 0));
  });
}

}  // namespace badline
