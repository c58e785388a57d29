// That the emulator would catch a faulty kernel, and what only it can tell of the library.
#include <array>

#include "core/features/signals.hpp"
#include "device.hpp"

namespace badline::test {
namespace {

/// Each thread reads what the one before it wrote.
std::array<float, 4> pass_along(bool barrier, emulator::Order order) {
  std::array<float, 4> seen{};
  const emulator::Order before = std::exchange(emulator::state().order, order);
  emulator::run_grid(dim3(1), dim3(4), nullptr, [&] {
    auto& shared = emulator::block_storage<std::array<float, 4>>();
    shared[threadIdx.x] = static_cast<float>(threadIdx.x);
    if (barrier) __syncthreads();
    if (threadIdx.x > 0) seen[threadIdx.x] = shared[threadIdx.x - 1];
  });
  emulator::state().order = before;
  return seen;
}

TEST(Emulator, ExposesAMissingBarrier) {
  const std::array<float, 4> right = {0, 0, 1, 2};
  EXPECT_EQ(pass_along(true, emulator::Order::backwards), right);
  EXPECT_EQ(pass_along(false, emulator::Order::forwards), right);
  EXPECT_TRUE(std::isnan(pass_along(false, emulator::Order::backwards)[2]));
}

TEST(Emulator, RefusesABarrierThatSomeThreadsSkip) {
  const auto kernel = [] {
    if (threadIdx.x == 2) __syncthreads();
  };
  EXPECT_THROW(emulator::run_grid(dim3(1), dim3(4), nullptr, kernel), std::logic_error);
}

class Emulated : public OnDevice {
 protected:
  /// Queues every kernel that the style has.
  std::function<const void*()> prepare(const char* style, std::int64_t device_length = 11000) {
    const cuda::LogMel log_mel({.style = style, .mels = 20});
    shape_ = log_mel.shape(1, 11000, Layout::mels_frames);
    work_ = queue(cuda::LogMel::workspace_bytes(shape_));
    const cuda::Audio audio{
        upload(swelling_noise(11000)), 11000, {.device = {upload(std::vector{device_length})}}};
    const cuda::Output out{allocate<float>(shape_.size()), shape_};
    return [this, log_mel, audio, out] {
      const std::uint64_t seeds[] = {5};
      log_mel(audio, out, {{.freq_width = 5, .time_warp = 8, .fill = "mean"}, seeds}, work_);
      return out.data;
    };
  }

  FeatureShape shape_;
  cuda::Queue work_;
};

TEST_F(Emulated, ResultsDoNotDependOnTheOrderOfThreadsOrBlocks) {
  using emulator::Order;
  for (const char* style : {"nemo", "whisper", "kaldi"}) {
    std::vector<std::vector<float>> results;
    for (const Order order : {Order::forwards, Order::backwards, Order::shuffled}) {
      emulator::state().order = order;
      const void* out = prepare(style)();
      results.push_back(download<float>(out, shape_.size()));
      EXPECT_EQ(results.back(), results.front()) << style;
    }
  }
}

TEST_F(Emulated, ACallOnlyLaunchesKernelsOnTheStreamGiven) {
  const auto call = prepare("nemo");
  emulator::State& state = emulator::state() = {};
  call();
  EXPECT_EQ(state.launches, std::vector(4, work_.stream));
  EXPECT_EQ(state.allocations + state.copies + state.waits, 0);
}

TEST_F(Emulated, ABadLengthOnTheDeviceTripsAnAssertion) {
  EXPECT_DEATH(prepare("nemo", 11001)(), "a length is beyond the batch's width");
}

}  // namespace
}  // namespace badline::test
