// That the emulator would catch a faulty kernel, and what only it can tell of the library.
#include <array>

#include "core/features/signals.hpp"
#include "device.hpp"
#include "support/fixtures.hpp"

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

TEST_F(Emulated, RefusesTheSamplesThatTheCpuRefuses) {
  struct Fault {
    int size;
    int at;
    float sample;
  };
  // Kaldi's 16 frames of 2,959 samples end at 2,800, and 100 samples make no frame at all.
  const Fault faults[] = {
      {6000, 0, NAN}, {6000, 2560, INFINITY}, {2959, 2958, -32768}, {100, 99, NAN}};
  const LogMelOptions options{.style = "kaldi", .mels = 2};
  const cuda::LogMel on_device(options);
  for (const Fault& fault : faults) {
    std::vector<float> audio = swelling_noise(fault.size);
    const FeatureShape shape = on_device.shape(1, fault.size, Layout::mels_frames);
    const auto call = [&] {
      on_device({upload(audio), fault.size}, {allocate<float>(shape.size()), shape},
                queue(cuda::LogMel::workspace_bytes(shape)));
    };
    audio[fault.at] = -100;
    call();
    audio[fault.at] = fault.sample;
    EXPECT_ERROR(LogMel{options}(audio), "not finite, or is beyond 100");
    EXPECT_DEATH(call(), "not finite, or is beyond 100");
  }
}

TEST_F(Emulated, ACapturedGraphTakesNothingThatItWouldRepeat) {
  const cuda::LogMel log_mel({.mels = 2});
  const FeatureShape shape = log_mel.shape(1, 800, Layout::mels_frames);
  const cuda::Queue work = queue(cuda::LogMel::workspace_bytes(shape));
  const float* samples = upload(swelling_noise(800));
  const std::vector<std::int64_t> lengths = {700};
  const cuda::Audio audio{samples, 800, {.device = {upload(lengths)}}};
  const cuda::Output out{allocate<float>(shape.size()), shape};
  const std::uint64_t seeds[] = {5};

  emulator::State& state = emulator::state() = {.capturing = true};
  EXPECT_ERROR(log_mel(audio, out, {{}, seeds}, work), "the same masks");
  EXPECT_ERROR(cuda::spec_augment(out.data, out, {}, {{}, seeds}, work), "the same masks");
  EXPECT_ERROR(log_mel({samples, 800, {.host = lengths}}, out, work), "the same lengths");
  EXPECT_TRUE(state.launches.empty());
  log_mel(audio, out, work);
  EXPECT_EQ(state.launches.size(), 3);
  state = {};
}

TEST_F(Emulated, OneStreamWaitsForAnotherAndTheHostDoesNot) {
  cudaStream_t first = queue(0).stream;
  emulator::State& state = emulator::state() = {};
  cuda::order_streams(first, nullptr);
  EXPECT_EQ(state.orderings, (std::vector{std::pair(first, cudaStream_t{})}));
  EXPECT_EQ(state.waits, 0);
}

}  // namespace
}  // namespace badline::test
