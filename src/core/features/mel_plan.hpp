#pragma once

#include <cmath>

#include "features/shared.hpp"

// A style of log-mel as plain data, which the CPU and the GPU both work from.
namespace badline::detail {

constexpr int max_mels = 256;
/// A frame is read as 25 rows of 16 samples. A shorter window ends in zeros.
constexpr int frame_rows = 25;
constexpr int frame_columns = 16;
constexpr int max_window = frame_rows * frame_columns;
constexpr int max_hop = 160;
/// No filter weighs the Nyquist bin, so it is left out.
constexpr int max_bins = 256;

/// Overs stay far below 100, and 16-bit values held as floats, as Kaldi takes them, far above.
BADLINE_HOST_DEVICE bool is_audio_sample(float sample) { return fabsf(sample) <= 100; }

/// Where a clip's frames lie, and what they hold.
struct Framing {
  int window = 1;
  int hop = 1;
  int lead = 0;   ///< Samples of the first frame that come before the clip.
  int slack = 0;  ///< Added to the clip's length before it is divided into hops.
  float preemphasis = 0;
  bool reflect = false;
  bool remove_dc = false;

  BADLINE_HOST_DEVICE int frames(int samples) const {
    return samples > 0 && samples + slack > 0 ? (samples + slack) / hop : 0;
  }

  BADLINE_HOST_DEVICE int start(int frame) const { return frame * hop - lead; }

  /// Fused: rounding the product would add noise at the level of the low notes that this takes out.
  BADLINE_HOST_DEVICE float inner_sample(const float* clip, int index) const {
    return fmaf(-preemphasis, clip[index - 1], clip[index]);
  }

  /// The pre-emphasised clip, continued past both ends. `size` must be positive.
  BADLINE_HOST_DEVICE float sample(const float* clip, int size, int index) const {
    if (index < 0 || index >= size) {
      if (!reflect) return 0;
      const int period = size > 1 ? 2 * (size - 1) : 1;
      index = (index < 0 ? -index : index) % period;
      if (index >= size) index = period - index;
    }
    return index > 0 ? inner_sample(clip, index) : clip[0];
  }

  /// Kaldi takes each frame's mean off before pre-emphasis. That equals taking a constant off
  /// afterwards: the sum of the frame's pre-emphasised samples, less this, over the window.
  BADLINE_HOST_DEVICE float dc_excess(const float* clip, int size, int frame) const {
    const int first = start(frame);
    if (first + window > size) return 0;
    return preemphasis * (clip[first + window - 1] - (first > 0 ? clip[first - 1] : 0.0F));
  }
};

/// A band's energy becomes scale * ln(max(energy + guard, floor)).
struct Compression {
  float guard = 0;
  float floor = 0;
  float scale = 1;
};

enum class Normalization { none, per_band, whisper };

/// The last stage for one band: (max(value, floor) - shift) * scale, where the floor is the clip's.
struct alignas(8) BandScale {
  float shift;
  float scale;

  BADLINE_HOST_DEVICE float operator()(float value, float floor) const {
    return ((value < floor ? floor : value) - shift) * scale;
  }
};

BADLINE_HOST_DEVICE BandScale standard_scale(float mean, float squared_deviations, int frames) {
  const float variance = frames > 1 ? squared_deviations / static_cast<float>(frames - 1) : 0;
  return {mean, 1 / (sqrtf(variance) + 1e-5F)};
}

BADLINE_HOST_DEVICE BandScale whisper_scale() { return {-4, 0.25F}; }
BADLINE_HOST_DEVICE float whisper_floor(float peak) { return peak - 8; }

struct alignas(8) Twiddle {
  float re;
  float im;
};

/// A triangular filter: `bins` weights from `first_weight`, on as many bins from `first_bin`.
struct alignas(8) MelBand {
  std::uint16_t first_bin;
  std::uint16_t bins;
  std::uint16_t first_weight;
};

// These two are aligned so that a GPU thread loads them 16 bytes at a time.
struct alignas(16) WindowColumn {
  float rows[frame_rows + 3];
};

struct alignas(16) LineTwiddles {
  Twiddle columns[frame_columns];
};

struct MelTables {
  WindowColumn window[frame_columns];
  LineTwiddles twiddles[frame_columns + 1];
  MelBand bands[max_mels];
  /// A bin lies under two filters at most.
  float weights[2 * max_bins];
};

struct MelPlan {
  int mels = 0;
  int fft_size = 0;  ///< 400 or 512.
  Framing framing;
  Compression compression;
  Normalization normalization = Normalization::none;
  MelTables tables{};

  FeatureShape shape(std::int64_t clips, std::int64_t width, Layout layout) const {
    require_within("the number of samples in a clip", width, 0, max_clip_values);
    const FeatureShape made{clips, mels, framing.frames(static_cast<int>(width)), layout};
    require_shape(made);
    return made;
  }
};

}  // namespace badline::detail
