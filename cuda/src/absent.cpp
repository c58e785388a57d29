// What the Python package links when it is built without nvcc: each request for a GPU is refused.
#include "badline/cuda.hpp"
#include "badline/error.hpp"

namespace badline::cuda {
namespace {

[[noreturn]] void refuse_gpu() {
  throw Error(
      "this batch is on a GPU, but badline was built without CUDA; install it again with nvcc 12 "
      "or later on PATH, or move the batch to the CPU");
}

}  // namespace

void order_streams(CUstream_st*, CUstream_st*, int) { refuse_gpu(); }

LogMel::LogMel(const LogMelOptions&, int) { refuse_gpu(); }
FeatureShape LogMel::shape(std::int64_t, std::int64_t, Layout) const { refuse_gpu(); }
std::size_t LogMel::workspace_bytes(const FeatureShape&) { refuse_gpu(); }
void LogMel::operator()(const Audio&, const Output&, const Queue&) const { refuse_gpu(); }
void LogMel::operator()(const Audio&, const Output&, const Masks&, const Queue&) const {
  refuse_gpu();
}

std::size_t spec_augment_workspace_bytes(const Output&, const SpecAugmentOptions&, bool) {
  refuse_gpu();
}

void spec_augment(const void*, const Output&, const Lengths&, const Masks&, const Queue&, int) {
  refuse_gpu();
}

}  // namespace badline::cuda
