#include "augment_kernels.cuh"
#include "badline/cuda.hpp"
#include "features/mel_styles.hpp"
#include "log_mel_kernels.cuh"
#include "runtime.cuh"

namespace badline::detail::gpu {
namespace {

int tiles_of(std::int64_t frames, int tile_frames) {
  // Even a batch with no frames has a tile, which reports that.
  return std::max(1, static_cast<int>((frames + tile_frames - 1) / tile_frames));
}

Strides strides_of(const FeatureShape& shape) {
  return {shape.mels * shape.frames, static_cast<int>(shape.mel_stride()),
          static_cast<int>(shape.frame_stride())};
}

std::size_t bytes_of(const cuda::Output& out) {
  return out.shape.size() * (out.dtype == cuda::Dtype::float32 ? 4 : 2);
}

/// Calls `use` with a value of the type.
template <class Use>
void with_type(cuda::Dtype dtype, const Use& use) {
  if (dtype == cuda::Dtype::float32) use(float{});
  if (dtype == cuda::Dtype::float16) use(__half{});
  if (dtype == cuda::Dtype::bfloat16) use(__nv_bfloat16{});
}

float* take_tile_sums(Workspace& workspace, const FeatureShape& shape) {
  return workspace.take<float>(shape.clips * tiles_of(shape.frames, augment_tile_frames));
}

struct LogMelScratch {
  Bands bands;
  BandScale* scales;
  float* peaks;
  float* tile_sums;

  LogMelScratch(Workspace& workspace, const FeatureShape& shape) {
    const int pitch = tiles_of(shape.frames, mel_tile_frames) * mel_tile_frames;
    const std::int64_t rows = shape.clips * shape.mels;
    bands = {workspace.take<float>(rows * pitch), static_cast<int>(shape.mels), pitch};
    scales = workspace.take<BandScale>(rows);
    peaks = workspace.take<float>(rows);
    tile_sums = take_tile_sums(workspace, shape);
  }
};

struct AugmentScratch {
  float* tile_sums = nullptr;
  /// A warp reads frames that other blocks write, so in place it works from a copy.
  std::byte* copy = nullptr;

  AugmentScratch(Workspace& workspace, const cuda::Output& out, const MaskPlan& masks,
                 bool in_place) {
    if (masks.mean_fill) tile_sums = take_tile_sums(workspace, out.shape);
    if (in_place && masks.time_warp > 0) copy = workspace.take<std::byte>(bytes_of(out));
  }
};

/// The last stage of both calls.
struct Finish {
  Source source;
  const cuda::Output& out;
  Pass pass;
  MaskPlan masks;
  std::span<const std::uint64_t> seeds;
  float* tile_sums;

  template <class In, class Out>
  void queue(const Clips& clips, int count, cudaStream_t stream) const {
    const int tiles = tiles_of(out.shape.frames, augment_tile_frames);
    if (masks.mean_fill) {
      const CellOrder order = CellOrder::of(source.strides, source.mels);
      launch(tile_sum_kernel<In>, tiles, count, stream,
             TileSumArguments{source, order, tile_sums, clips});
    }
    const Strides strides = strides_of(out.shape);
    AugmentArguments arguments{.source = source,
                               .out = out.data,
                               .out_strides = strides,
                               .order = CellOrder::of(strides, source.mels),
                               .out_frames = static_cast<int>(out.shape.frames),
                               .pass = pass,
                               .frame_counts = out.frames.data,
                               .counts_are_64_bit = out.frames.is_64_bit,
                               .masks = masks,
                               .tile_sums = tile_sums,
                               .clips = clips};
    if (!seeds.empty()) std::copy_n(&seeds[clips.first], count, arguments.seeds);
    launch(augment_kernel<In, Out>, tiles, count, stream, arguments);
  }
};

MaskPlan plan_masks(const cuda::Masks& masks, const FeatureShape& shape) {
  require_count("ids", masks.seeds.size(), shape.clips);
  return make_mask_plan(masks.options);
}

}  // namespace
}  // namespace badline::detail::gpu

namespace badline::cuda {

using namespace detail;
using namespace detail::gpu;

int device_count() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  cudaGetLastError();
  return 0;
}

void order_streams(CUstream_st* first, CUstream_st* then, int device) {
  const DeviceScope scope(device);
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "make an event");
  // CUDA keeps a destroyed event for as long as a stream waits for it.
  const std::shared_ptr<CUevent_st> owner(event, cudaEventDestroy);
  check(cudaEventRecord(event, first), "record an event");
  check(cudaStreamWaitEvent(then, event, 0), "make a stream wait");
}

LogMel::LogMel(const LogMelOptions& options, int device)
    : plan_(std::make_shared<MelPlan>(make_mel_plan(options))), device_(device) {
  const DeviceScope scope(device);
  tables_ = upload(&plan_->tables, sizeof(MelTables));
}

FeatureShape LogMel::shape(std::int64_t clips, std::int64_t width, Layout layout) const {
  return plan_->shape(clips, width, layout);
}

std::size_t LogMel::workspace_bytes(const FeatureShape& shape) {
  Workspace workspace;
  const LogMelScratch scratch(workspace, shape);
  return workspace.used();
}

void LogMel::operator()(const Audio& audio, const Output& out, const Queue& queue) const {
  run(audio, out, nullptr, queue);
}

void LogMel::operator()(const Audio& audio, const Output& out, const Masks& masks,
                        const Queue& queue) const {
  run(audio, out, &masks, queue);
}

void LogMel::run(const Audio& audio, const Output& out, const Masks* masks,
                 const Queue& queue) const {
  const MelPlan& plan = *plan_;
  const FeatureShape needed = shape(out.shape.clips, audio.width, out.shape.layout);
  require_count("mels in the output", out.shape.mels, needed.mels);
  require_count("frames in the output", out.shape.frames, needed.frames);
  Workspace workspace(queue.workspace);
  const LogMelScratch scratch(workspace, needed);
  workspace.require_fit();

  const Bands& bands = scratch.bands;
  BandScale* scales = plan.normalization == Normalization::none ? nullptr : scratch.scales;
  float* peaks = plan.normalization == Normalization::whisper ? scratch.peaks : nullptr;
  const Strides strides{std::int64_t{bands.mels} * bands.pitch, bands.pitch, 1};
  const Finish finish{{bands.data, strides, bands.mels, scales, peaks},
                      out,
                      Pass::zero_padding,
                      masks != nullptr ? plan_masks(*masks, needed) : MaskPlan{},
                      masks != nullptr ? masks->seeds : std::span<const std::uint64_t>(),
                      scratch.tile_sums};
  const auto* tables = static_cast<const MelTables*>(tables_.get());

  const DeviceScope scope(device_);
  refuse_to_freeze(queue.stream, masks != nullptr, audio.lengths);
  const auto queue_work = [&](const Clips& clips, int count) {
    launch(plan.fft_size == 400 ? log_mel_kernel<400> : log_mel_kernel<512>,
           bands.pitch / mel_tile_frames, count, queue.stream,
           LogMelArguments{audio.data, tables, plan.compression, bands, clips});
    if (scales != nullptr) {
      launch(measure_band_kernel, bands.mels, count, queue.stream,
             MeasureArguments{bands, scales, peaks, clips});
    }
    with_type(out.dtype,
              [&](auto type) { finish.queue<float, decltype(type)>(clips, count, queue.stream); });
  };
  for_each_launch(audio.lengths, needed.clips, audio.width, plan.framing, queue_work);
}

std::size_t spec_augment_workspace_bytes(const Output& out, const SpecAugmentOptions& options,
                                         bool in_place) {
  require_shape(out.shape);
  Workspace workspace;
  const AugmentScratch scratch(workspace, out, make_mask_plan(options), in_place);
  return workspace.used();
}

void spec_augment(const void* in, const Output& out, const Lengths& frames, const Masks& masks,
                  const Queue& queue, int device) {
  require_shape(out.shape);
  require_same_or_apart(in, out.data, bytes_of(out));
  const MaskPlan plan = plan_masks(masks, out.shape);
  Workspace workspace(queue.workspace);
  const AugmentScratch scratch(workspace, out, plan, in == out.data);
  workspace.require_fit();

  const Source source{in, strides_of(out.shape), static_cast<int>(out.shape.mels)};
  const Output copy{scratch.copy, out.shape, out.dtype};
  const Finish make_copy{source, copy, Pass::keep_padding};
  Finish finish{source, out, Pass::keep_padding, plan, masks.seeds, scratch.tile_sums};
  if (scratch.copy != nullptr) finish.source.data = scratch.copy;
  if (finish.source.data == out.data) finish.pass = Pass::masks_only;

  const DeviceScope scope(device);
  refuse_to_freeze(queue.stream, true, frames);
  const auto queue_work = [&](const Clips& clips, int count) {
    with_type(out.dtype, [&](auto type) {
      using Type = decltype(type);
      if (scratch.copy != nullptr) make_copy.queue<Type, Type>(clips, count, queue.stream);
      finish.queue<Type, Type>(clips, count, queue.stream);
    });
  };
  for_each_launch(frames, out.shape.clips, out.shape.frames, Framing{}, queue_work);
}

}  // namespace badline::cuda
