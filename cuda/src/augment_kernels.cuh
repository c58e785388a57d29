#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "block.cuh"
#include "features/masks.hpp"

// The kernels that write the caller's features: normalized, warped, masked, converted and laid out.
// A block takes every band of 64 frames.
namespace badline::detail::gpu {

constexpr int augment_tile_frames = 64;

struct Strides {
  std::int64_t clip;
  int mel;
  int frame;

  __device__ __forceinline__ int at(int band, int time) const { return band * mel + time * frame; }
};

/// Numbers a tile's cells so that neighbouring threads take neighbours in memory.
struct CellOrder {
  bool frames_are_inner;
  int inner;
  std::uint32_t reciprocal;  ///< 2^32 / inner, rounded up: exact for as many cells as a tile has.

  static CellOrder of(const Strides& strides, int mels) {
    const bool frames_are_inner = strides.frame == 1 || mels == 1;
    const int inner = frames_are_inner ? augment_tile_frames : mels;
    return {frames_are_inner, inner, UINT32_MAX / inner + 1};
  }

  struct Cell {
    int mel;
    int frame;  ///< Within the tile.
  };

  __device__ __forceinline__ Cell operator[](int index) const {
    const int outer = static_cast<int>(__umulhi(index, reciprocal));
    const int rest = index - outer * inner;
    return frames_are_inner ? Cell{outer, rest} : Cell{rest, outer};
  }
};

/// Features to read, and how to normalize them.
struct Source {
  const void* data;
  Strides strides;
  int mels;
  const BandScale* scales;  ///< Null for none.
  const float* peaks;       ///< Null for no floor.
};

/// One clip of a Source. Every thread of the block must make it.
template <class In>
class ClipReader {
 public:
  __device__ __forceinline__ ClipReader(const Source& source, std::int64_t clip, int frames)
      : data_(static_cast<const In*>(source.data) + clip * source.strides.clip),
        strides_(source.strides),
        scales_(source.scales != nullptr ? source.scales + clip * source.mels : nullptr) {
    if (source.peaks == nullptr || frames == 0) return;
    const float* peaks = source.peaks + clip * source.mels;
    floor_ = whisper_floor(reduce_range<Highest>(source.mels, [=](int i) { return peaks[i]; }));
  }

  __device__ __forceinline__ In load(int mel, int frame) const {
    return data_[strides_.at(mel, frame)];
  }

  __device__ __forceinline__ float normalize(In stored, int mel) const {
    const auto value = static_cast<float>(stored);
    if (scales_ == nullptr) return value;
    const BandScale scale = scales_[mel];
    return scale(value, floor_);
  }

 private:
  const In* data_;
  Strides strides_;
  const BandScale* scales_;
  float floor_ = Highest::identity;
};

struct TileSumArguments {
  Source source;
  CellOrder order;
  float* sums;  ///< One for each clip and tile.
  Clips clips;
};

/// The sum of a tile's cells, towards a mean fill. Atomic additions would not repeat bit for bit.
template <class In>
__global__ void __launch_bounds__(block_threads)
    tile_sum_kernel(const __grid_constant__ TileSumArguments arguments) {
  const int frames = arguments.clips.frames();
  const int first_frame = tile_index() * augment_tile_frames;
  if (first_frame >= frames) return;
  const ClipReader<In> reader(arguments.source, arguments.clips.index(), frames);
  const float sum = reduce_range<Sum>(arguments.source.mels * augment_tile_frames, [&](int i) {
    const CellOrder::Cell cell = arguments.order[i];
    const int frame = first_frame + cell.frame;
    return frame < frames ? reader.normalize(reader.load(cell.mel, frame), cell.mel) : 0.0F;
  });
  if (thread_index() == 0) arguments.sums[arguments.clips.index() * gridDim.x + tile_index()] = sum;
}

enum class Pass {
  masks_only,    ///< In place: nothing is read, and only masked cells are written.
  keep_padding,  ///< Every cell is written, and padding is copied.
  zero_padding,
};

struct AugmentArguments {
  Source source;
  void* out;
  Strides out_strides;
  CellOrder order;
  int out_frames;
  Pass pass;
  void* frame_counts;
  bool counts_are_64_bit;
  MaskPlan masks;
  const float* tile_sums;
  Clips clips;
  std::uint64_t seeds[launch_clips];
};
static_assert(sizeof(AugmentArguments) <= 4096);

struct GeometryStorage {
  MaskSpan freq_masks[max_masks];
  MaskSpan time_masks[max_masks];
  WarpSource sources[augment_tile_frames];
  bool frame_masked[augment_tile_frames];
  bool band_masked[max_feature_rows];
};
static_assert(2 * max_masks == block_threads);

__device__ __forceinline__ bool any_holds(const MaskSpan* masks, int count, int index) {
  bool held = false;
  for (int i = 0; i < count; ++i) held |= masks[i].holds(index);
  return held;
}

/// Draws the clip's masks, one in each thread, and works out what they mean for this tile.
__device__ __forceinline__ const GeometryStorage& draw_geometry(const AugmentArguments& arguments,
                                                                int frames, int first_frame) {
  auto& shared = block_storage<GeometryStorage>();
  const MaskPlan& masks = arguments.masks;
  const std::uint64_t seed = arguments.seeds[blockIdx.y];
  const int mels = arguments.source.mels;
  const int thread = thread_index();
  if (thread < masks.freq_masks) shared.freq_masks[thread] = masks.freq_mask(seed, thread, mels);
  if (const int i = thread - max_masks; i >= 0 && i < masks.time_masks) {
    shared.time_masks[i] = masks.time_mask(seed, i, frames);
  }
  __syncthreads();
  for (int mel = thread; mel < mels; mel += block_threads) {
    shared.band_masked[mel] = any_holds(shared.freq_masks, masks.freq_masks, mel);
  }
  // The last threads, as the first are busy with the bands.
  if (const int i = block_threads - 1 - thread; i < augment_tile_frames) {
    const int frame = first_frame + i;
    shared.frame_masked[i] = any_holds(shared.time_masks, masks.time_masks, frame);
    shared.sources[i] =
        frame < frames ? masks.warp(seed, frames).source(frame) : WarpSource{frame, 0};
  }
  __syncthreads();
  return shared;
}

__device__ __forceinline__ float fill_value(const AugmentArguments& arguments, int frames) {
  if (!arguments.masks.mean_fill || frames == 0) return 0;
  const float* sums = arguments.tile_sums + arguments.clips.index() * gridDim.x;
  const int tiles = (frames + augment_tile_frames - 1) / augment_tile_frames;
  return reduce_range<Sum>(tiles, [=](int i) { return sums[i]; }) /
         static_cast<float>(frames * arguments.source.mels);
}

__device__ __forceinline__ void report_frames(const AugmentArguments& arguments, int frames) {
  if (arguments.frame_counts == nullptr || tile_index() != 0 || thread_index() != 0) return;
  if (arguments.counts_are_64_bit) {
    static_cast<std::int64_t*>(arguments.frame_counts)[arguments.clips.index()] = frames;
  } else {
    static_cast<std::int32_t*>(arguments.frame_counts)[arguments.clips.index()] = frames;
  }
}

template <class In, class Out>
__global__ void __launch_bounds__(block_threads, 4)
    augment_kernel(const __grid_constant__ AugmentArguments arguments) {
  const std::int64_t clip = arguments.clips.index();
  const int frames = arguments.clips.frames();
  const int first_frame = tile_index() * augment_tile_frames;
  const Pass pass = arguments.pass;
  report_frames(arguments, frames);
  if (pass == Pass::masks_only && first_frame >= frames) return;

  const ClipReader<In> reader(arguments.source, clip, frames);
  const float masked_value = fill_value(arguments, frames);
  const GeometryStorage& geometry = draw_geometry(arguments, frames, first_frame);
  Out* out = static_cast<Out*>(arguments.out) + clip * arguments.out_strides.clip;
  const int cells = arguments.source.mels * augment_tile_frames;

  // Several loads are issued before the first is used, to cover their latency.
  constexpr int turns = 4;
  enum class Action { skip, fill, zero, read };
  for (int first = thread_index(); first < cells; first += turns * block_threads) {
    Action actions[turns];
    In here[turns] = {};
    In next[turns] = {};
    BADLINE_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const int index = first + turn * block_threads;
      const CellOrder::Cell cell = arguments.order[index];
      const int frame = first_frame + cell.frame;
      Action& action = actions[turn] = pass == Pass::masks_only ? Action::skip : Action::read;
      if (index >= cells || frame >= arguments.out_frames) {
        action = Action::skip;
      } else if (frame >= frames) {
        if (pass == Pass::zero_padding) action = Action::zero;
      } else if (geometry.band_masked[cell.mel] || geometry.frame_masked[cell.frame]) {
        action = Action::fill;
      }
      if (action != Action::read) continue;
      const WarpSource source = geometry.sources[cell.frame];
      here[turn] = reader.load(cell.mel, source.frame);
      if (source.fraction != 0) next[turn] = reader.load(cell.mel, source.frame + 1);
    }
    BADLINE_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      if (actions[turn] == Action::skip) continue;
      const CellOrder::Cell cell = arguments.order[first + turn * block_threads];
      float value = actions[turn] == Action::fill ? masked_value : 0;
      if (actions[turn] == Action::read) {
        value = geometry.sources[cell.frame].blend(reader.normalize(here[turn], cell.mel),
                                                   reader.normalize(next[turn], cell.mel));
      }
      out[arguments.out_strides.at(cell.mel, first_frame + cell.frame)] = static_cast<Out>(value);
    }
  }
}

}  // namespace badline::detail::gpu
