#pragma once

#include <cstdint>
#include <vector>

namespace badline {

/// The order of a dense batch's axes.
enum class Layout {
  mels_frames,  ///< [clips, mels, frames], as NeMo and Whisper take it.
  frames_mels,  ///< [clips, frames, mels], as Kaldi and Lhotse do.
};

struct FeatureShape {
  std::int64_t clips = 0;
  std::int64_t mels = 0;
  std::int64_t frames = 0;  ///< Padding included.
  Layout layout = Layout::mels_frames;

  std::int64_t size() const { return clips * mels * frames; }
  std::int64_t mel_stride() const { return layout == Layout::mels_frames ? frames : 1; }
  std::int64_t frame_stride() const { return layout == Layout::mels_frames ? 1 : mels; }
  std::int64_t index(std::int64_t clip, std::int64_t mel, std::int64_t frame) const {
    return clip * mels * frames + mel * mel_stride() + frame * frame_stride();
  }
  bool operator==(const FeatureShape&) const = default;
};

/// A padded batch of features.
struct Features {
  FeatureShape shape;
  std::vector<float> values;
  std::vector<std::int64_t> frames;  ///< How many of each clip's frames are not padding.

  float at(std::int64_t clip, std::int64_t mel, std::int64_t frame) const {
    return values[shape.index(clip, mel, frame)];
  }
};

struct FeatureOptions {
  std::uint64_t epoch = 0;  ///< Only masks depend on it.
  Layout layout = Layout::mels_frames;
  int threads = 0;  ///< 0 for all cores. A clip is never split between threads.
};

}  // namespace badline
