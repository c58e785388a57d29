#pragma once

// Log-mel features and SpecAugment on an NVIDIA GPU. Link badline::cuda.
//
//   const badline::cuda::LogMel log_mel({.style = "nemo"}, /*device=*/0);
//   const badline::FeatureShape shape = log_mel.shape(clips, width, badline::Layout::mels_frames);
//   // Once, on the device: `out` for shape.size() floats, and workspace_bytes(shape) of `scratch`.
//   log_mel({audio, width, {.host = lengths}}, {out, shape},
//           {.options = masks.options(), .seeds = masks.mask_seeds(ids, epoch)}, {stream,
//           scratch});
//
// A call queues kernels on the stream and returns. It never waits, copies or allocates. Calls that
// may run at the same time need a workspace each, and may share everything else.
//
// While a stream is captured into a CUDA graph, masks and lengths on the host throw UsageError,
// since every replay would repeat them.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "badline/log_mel.hpp"
#include "badline/spec_augment.hpp"

struct CUstream_st;

namespace badline::cuda {

/// The GPUs that can be used: 0 when there is none, or no driver.
int device_count();

/// Makes later work on `then` wait for what is queued on `first` so far. The host does not wait.
void order_streams(CUstream_st* first, CUstream_st* then, int device = 0);

enum class Dtype { float32, float16, bfloat16 };

/// One integer for each clip, in device memory.
template <class Void>
struct Counts {
  Void* data = nullptr;
  bool is_64_bit = true;  ///< Or else 32.
};

/// Each clip's length, on the host or on the device. With neither, no clip is padded.
/// A length out of range throws on the host, and trips a device-side assertion on the device.
struct Lengths {
  std::span<const std::int64_t> host;
  Counts<const void> device;
};

/// Rows of `width` samples in device memory.
struct Audio {
  const float* data = nullptr;
  std::int64_t width = 0;
  Lengths lengths;
};

/// A dense batch in device memory.
struct Output {
  void* data = nullptr;
  FeatureShape shape;
  Dtype dtype = Dtype::float32;
  Counts<void> frames;  ///< If given, receives each clip's frames.
};

struct Masks {
  SpecAugmentOptions options;
  /// On the host, one for each clip: from SpecAugment::mask_seeds, or any numbers.
  std::span<const std::uint64_t> seeds;
};

struct Queue {
  CUstream_st* stream = nullptr;   ///< A cudaStream_t.
  std::span<std::byte> workspace;  ///< Device memory, aligned to 16 bytes.
};

/// badline::LogMel on a GPU. It refuses the same samples, those that are NaN or beyond 100, with a
/// device-side assertion.
class LogMel {
 public:
  /// Uploads 8 kB of tables. Throws Error if there is no such device.
  explicit LogMel(const LogMelOptions& options = {}, int device = 0);

  FeatureShape shape(std::int64_t clips, std::int64_t width, Layout layout) const;
  static std::size_t workspace_bytes(const FeatureShape& shape);

  void operator()(const Audio& audio, const Output& out, const Queue& queue) const;
  /// Warps and masks the features as it writes them.
  void operator()(const Audio& audio, const Output& out, const Masks& masks,
                  const Queue& queue) const;

 private:
  void run(const Audio& audio, const Output& out, const Masks* masks, const Queue& queue) const;

  std::shared_ptr<const detail::MelPlan> plan_;
  std::shared_ptr<void> tables_;
  int device_;
};

/// 0, unless there is a mean fill, or a warp in place.
std::size_t spec_augment_workspace_bytes(const Output& out, const SpecAugmentOptions& options,
                                         bool in_place);

/// badline::SpecAugment on a GPU. `in` has the shape and type of `out`, and is either `out.data`
/// itself or does not overlap it.
void spec_augment(const void* in, const Output& out, const Lengths& frames, const Masks& masks,
                  const Queue& queue, int device = 0);

}  // namespace badline::cuda
