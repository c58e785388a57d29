#pragma once

#include "block.cuh"

namespace badline::detail::gpu {

/// A block takes 16 frames, and gives each 16 threads. The frame is the fast index, both of threads
/// and in shared memory, so half a warp reads neighbouring words and shares one weight.
constexpr int mel_tile_frames = 16;

using Lanes = float;
constexpr int cell_pitch = mel_tile_frames;
#define BADLINE_LANES_INLINE __device__ __forceinline__
BADLINE_LANES_INLINE float splat(float x) { return x; }
BADLINE_LANES_INLINE float mul_add(float a, float b, float c) { return fmaf(a, b, c); }
BADLINE_LANES_INLINE float at_least(float x, float floor) { return x < floor ? floor : x; }
BADLINE_LANES_INLINE float natural_log(float x) { return __logf(x); }
#include "features/frame_stages_inl.hpp"

/// Rows of 16 samples are stored 17 apart. Otherwise frames a hop apart would all share one bank.
constexpr int staged_row_pitch = frame_columns + 1;
constexpr int max_staged_samples = (mel_tile_frames - 1) * max_hop + max_window;
constexpr int staged_size = max_staged_samples / frame_columns * staged_row_pitch;

/// 48 kB, the most that a kernel can declare.
struct SpectrumStorage {
  Complex lines[16 * frame_columns * mel_tile_frames];
  /// First the samples, with each thread's sum of them behind; later the power spectra.
  float scratch[max_bins * mel_tile_frames];
};
static_assert(staged_size + block_threads <= max_bins * mel_tile_frames);
static_assert(block_threads == mel_tile_frames * frame_columns);

/// Log-mel before normalization: a row of `pitch` floats for each clip and band.
struct Bands {
  float* data;
  int mels;
  int pitch;

  __device__ __forceinline__ float* row(std::int64_t clip, int mel) const {
    return data + (clip * mels + mel) * pitch;
  }
};

struct LogMelArguments {
  const float* audio;
  const MelTables* tables;
  Compression compression;
  Bands bands;
  Clips clips;
};

/// Refuses what the CPU refuses. The tiles share out the whole clip, with the end that is in no
/// frame. These loads also bring into the cache most of what the tile reads next.
__device__ __forceinline__ void require_audio(const Framing& framing, const float* clip, int size) {
  const int share = mel_tile_frames * framing.hop;
  const int begin = tile_index() * share;
  const int end = blockIdx.x + 1 == gridDim.x ? size : min(size, begin + share);
  bool is_audio = true;
  for (int i = begin + thread_index(); i < end; i += block_threads) {
    is_audio &= is_audio_sample(clip[i]);
  }
  assert(is_audio && "badline: a sample is not finite, or is beyond 100; full scale must be 1");
}

__device__ __forceinline__ void stage_samples(const Framing& framing, const float* clip, int size,
                                              int first_frame, float* staged) {
  const int start = framing.start(first_frame);
  const int count = (mel_tile_frames - 1) * framing.hop + max_window;
  const int thread = thread_index();
  if (start > 0 && start + count <= size) {
    // With no edge to test for, every load can be in flight at once.
    constexpr int turns = (max_staged_samples + block_threads - 1) / block_threads;
    float samples[turns];
    BADLINE_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const int at = start + min(thread + turn * block_threads, count - 1);
      samples[turn] = framing.inner_sample(clip, at);
    }
    BADLINE_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const int i = thread + turn * block_threads;
      if (i < count) staged[i + i / frame_columns] = samples[turn];
    }
  } else {
    for (int i = thread; i < count; i += block_threads) {
      staged[i + i / frame_columns] = framing.sample(clip, size, start + i);
    }
  }
}

/// From samples to log-mel. The spectra exist only in registers and shared memory.
template <int Size>
__global__ void __launch_bounds__(block_threads, 4)
    log_mel_kernel(const __grid_constant__ LogMelArguments arguments) {
  const Clips& clips = arguments.clips;
  const Framing& framing = clips.framing;
  const int size = clips.length();
  const int frames = framing.frames(size);
  const int first_frame = tile_index() * mel_tile_frames;
  const float* clip = arguments.audio + clips.index() * clips.width;
  require_audio(framing, clip, size);
  if (first_frame >= frames) return;

  auto& shared = block_storage<SpectrumStorage>();
  const MelTables& tables = *arguments.tables;
  const int frame = thread_index() % mel_tile_frames;
  const int part =
      thread_index() / mel_tile_frames;  // A column, then a line, then every 16th band.

  stage_samples(framing, clip, size, first_frame, shared.scratch);
  __syncthreads();

  const float* column =
      shared.scratch + frame * (framing.hop / frame_columns) * staged_row_pitch + part;
  float samples[frame_rows];
  BADLINE_UNROLL
  for (int row = 0; row < frame_rows; ++row) samples[row] = column[row * staged_row_pitch];
  if (framing.remove_dc) {
    float* sums = shared.scratch + staged_size + frame;
    float sum = 0;
    BADLINE_UNROLL
    for (int row = 0; row < frame_rows; ++row) {
      if (row * frame_columns + part < framing.window) sum += samples[row];
    }
    sums[part * cell_pitch] = sum;
    __syncthreads();
    sum = 0;
    BADLINE_UNROLL
    for (int i = 0; i < frame_columns; ++i) sum += sums[i * cell_pitch];
    const float dc = (sum - framing.dc_excess(clip, size, first_frame + frame)) /
                     static_cast<float>(framing.window);
    BADLINE_UNROLL
    for (float& sample : samples) sample -= dc;
  }
  Complex* lines = shared.lines + frame;
  transform_column<Size>(tables, part, samples, lines);
  __syncthreads();

  float* power = shared.scratch + frame;
  if (part == 0) transform_first_line<Size>(lines, power);
  const int line = part == 0 ? 16 : part;
  if (line < line_count<Size>) transform_line<Size>(tables, line, lines, power);
  __syncthreads();

  if (first_frame + frame >= frames) return;
  for (int mel = part; mel < arguments.bands.mels; mel += frame_columns) {
    arguments.bands.row(clips.index(), mel)[first_frame + frame] =
        compress(band_energy(tables, mel, power), arguments.compression);
  }
}

struct MeasureArguments {
  Bands bands;
  BandScale* scales;
  float* peaks;  ///< Null, except for Whisper.
  Clips clips;
};

/// What normalization needs to know of one band, blockIdx.x, over the whole clip.
__global__ void __launch_bounds__(block_threads)
    measure_band_kernel(const __grid_constant__ MeasureArguments arguments) {
  const int frames = arguments.clips.frames();
  if (frames == 0) return;
  const float* band = arguments.bands.row(arguments.clips.index(), tile_index());
  const std::int64_t slot = arguments.clips.index() * arguments.bands.mels + tile_index();
  BandScale scale = whisper_scale();
  if (arguments.peaks != nullptr) {
    const float peak = reduce_range<Highest>(frames, [=](int i) { return band[i]; });
    if (thread_index() == 0) arguments.peaks[slot] = peak;
  } else {
    // Measured from the first value, as on the CPU, so that a constant band has an exact mean.
    const float first = band[0];
    const float offsets = reduce_range<Sum>(frames, [=](int i) { return band[i] - first; });
    const float mean = first + offsets / static_cast<float>(frames);
    const float squares =
        reduce_range<Sum>(frames, [=](int i) { return (band[i] - mean) * (band[i] - mean); });
    scale = standard_scale(mean, squares, frames);
  }
  if (thread_index() == 0) arguments.scales[slot] = scale;
}

}  // namespace badline::detail::gpu
