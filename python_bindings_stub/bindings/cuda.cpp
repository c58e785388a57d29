#include "badline/cuda.hpp"

#include "feature_arrays.hpp"

// The Python side has put every array on one device, and made all but the features dense.
namespace badline::python {
namespace {

cuda::Dtype gpu_dtype(nb::dlpack::dtype type) {
  const auto is = [&](nb::dlpack::dtype_code code, int bits) {
    return type.code == static_cast<std::uint8_t>(code) && type.bits == bits;
  };
  if (is(nb::dlpack::dtype_code::Float, 32)) return cuda::Dtype::float32;
  if (is(nb::dlpack::dtype_code::Float, 16)) return cuda::Dtype::float16;
  if (is(nb::dlpack::dtype_code::Bfloat, 16)) return cuda::Dtype::bfloat16;
  throw UsageError("features on a GPU must be float32, float16 or bfloat16");
}

cuda::Output gpu_output(const WritableArray& out, bool mels_last) {
  return {out.data(), feature_shape(out, mels_last), gpu_dtype(out.dtype())};
}

cuda::Lengths gpu_lengths(const HostLengths& host, const std::optional<AnyArray>& device) {
  if (device) return {.device = {device->data(), device->itemsize() == 8}};
  return host ? cuda::Lengths{.host = *host} : cuda::Lengths{};
}

CUstream_st* gpu_stream(std::uintptr_t stream) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): frameworks give their streams as integers.
  return reinterpret_cast<CUstream_st*>(stream);
}

cuda::Queue gpu_queue(std::uintptr_t stream, const std::optional<WritableArray>& workspace) {
  cuda::Queue queue{gpu_stream(stream)};
  if (workspace)
    queue.workspace = {static_cast<std::byte*>(workspace->data()), workspace->nbytes()};
  return queue;
}

void queue_log_mel(const cuda::LogMel& log_mel, const nb::ndarray<const float, nb::c_contig>& audio,
                   const HostLengths& host_lengths, const std::optional<AnyArray>& device_lengths,
                   const WritableArray& out, const WritableArray& frames, bool mels_last,
                   const SpecAugment* masks, const std::vector<std::string>& ids,
                   std::uint64_t epoch, const WritableArray& workspace, std::uintptr_t stream) {
  const cuda::Audio batch{audio.data(), static_cast<std::int64_t>(audio.shape(audio.ndim() - 1)),
                          gpu_lengths(host_lengths, device_lengths)};
  cuda::Output output = gpu_output(out, mels_last);
  output.frames = {frames.data(), frames.itemsize() == 8};
  const cuda::Queue queue = gpu_queue(stream, workspace);
  if (masks == nullptr) return log_mel(batch, output, queue);
  log_mel(batch, output, {masks->options(), masks->mask_seeds(ids, epoch)}, queue);
}

std::size_t masks_workspace_bytes(const SpecAugment& masks, const WritableArray& out,
                                  bool mels_last, bool in_place) {
  return cuda::spec_augment_workspace_bytes(gpu_output(out, mels_last), masks.options(), in_place);
}

void queue_masks(const SpecAugment& masks, const AnyArray& features, const HostLengths& host_frames,
                 const std::optional<AnyArray>& device_frames, const WritableArray& out,
                 bool mels_last, const std::vector<std::string>& ids, std::uint64_t epoch,
                 const std::optional<WritableArray>& workspace, std::uintptr_t stream, int device) {
  cuda::spec_augment(
      features.data(), gpu_output(out, mels_last), gpu_lengths(host_frames, device_frames),
      {masks.options(), masks.mask_seeds(ids, epoch)}, gpu_queue(stream, workspace), device);
}

}  // namespace

void bind_cuda(nb::module_& module) {
  using nb::arg;
  const auto array = arg().noconvert();
  const auto array_or_none = arg().noconvert().none();
  nb::class_<cuda::LogMel>(module, "LogMel")
      .def("__init__", [](cuda::LogMel* self, const LogMel& log_mel,
                          int device) { new (self) cuda::LogMel(log_mel.options(), device); })
      .def("workspace_bytes",
           [](const cuda::LogMel& self, std::int64_t clips, std::int64_t width) {
             return cuda::LogMel::workspace_bytes(self.shape(clips, width, Layout::mels_frames));
           })
      .def("queue", queue_log_mel, array, arg().none(), array_or_none, array, array, arg(),
           arg().none(), arg(), arg(), array, arg(), WithoutGil());

  module.def("order_streams", [](std::uintptr_t first, std::uintptr_t then, int device) {
    cuda::order_streams(gpu_stream(first), gpu_stream(then), device);
  });
  module.def("masks_workspace_bytes", masks_workspace_bytes, arg(), array, arg(), arg());
  module.def("queue_masks", queue_masks, arg(), array, arg().none(), array_or_none, array, arg(),
             arg(), arg(), array_or_none, arg(), arg(), WithoutGil());
}

}  // namespace badline::python
