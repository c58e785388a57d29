#include <ucontext.h>

#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <typeindex>

#include "cuda_runtime.h"

struct CUstream_st {};
struct CUevent_st {
  cudaStream_t recorded_on = nullptr;
};

namespace badline::emulator {
namespace {

constexpr int finished = 0;
constexpr unsigned char nan_byte = 0xFF;

/// A GPU thread: a stack of its own, so that it can stop at a barrier and carry on later.
struct Fiber {
  static constexpr std::size_t stack_bytes = 64 << 10;
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  ucontext_t context{};
  int stopped_at = finished;  ///< A barrier's line.
};

struct Block {
  const std::function<void()>* kernel = nullptr;
  ucontext_t scheduler{};
  std::vector<Fiber> fibers = std::vector<Fiber>(1024);
  std::map<std::type_index, std::vector<unsigned char>> shared;
};

Block& block() {
  static Block current;
  return current;
}

std::vector<unsigned> in_order(unsigned count) {
  static std::minstd_rand generator;
  std::vector<unsigned> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  if (state().order == Order::backwards) std::reverse(indices.begin(), indices.end());
  if (state().order == Order::shuffled) std::shuffle(indices.begin(), indices.end(), generator);
  return indices;
}

void run_fiber() {
  (*block().kernel)();
  block().fibers[threadIdx.x].stopped_at = finished;
}

void run_block(unsigned threads) {
  Block& current = block();
  current.shared.clear();
  for (unsigned i = 0; i < threads; ++i) {
    Fiber& fiber = current.fibers[i];
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack.get(), .ss_size = Fiber::stack_bytes};
    fiber.context.uc_link = &current.scheduler;
    makecontext(&fiber.context, run_fiber, 0);
  }
  do {
    for (const unsigned i : in_order(threads)) {
      threadIdx = dim3(i, 0);
      swapcontext(&current.scheduler, &current.fibers[i].context);
    }
    for (unsigned i = 1; i < threads; ++i) {
      if (current.fibers[i].stopped_at != current.fibers[0].stopped_at) {
        throw std::logic_error("a block's threads did not all reach the same barrier");
      }
    }
  } while (current.fibers[0].stopped_at != finished);
}

}  // namespace

State& state() {
  static State current;
  return current;
}

void run_grid(dim3 grid, dim3 threads, cudaStream_t stream, const std::function<void()>& kernel) {
  if (grid.x == 0 || grid.y == 0 || grid.y > 65535 || threads.x == 0 || threads.x > 1024) {
    throw std::logic_error("a GPU would refuse this grid");
  }
  state().launches.push_back(stream);
  block().kernel = &kernel;
  gridDim = grid;
  for (const unsigned i : in_order(grid.x * grid.y)) {
    blockIdx = dim3(i % grid.x, i / grid.x);
    run_block(threads.x);
  }
}

void wait_at_barrier(int line) {
  Fiber& fiber = block().fibers[threadIdx.x];
  fiber.stopped_at = line;
  swapcontext(&fiber.context, &block().scheduler);
}

void* shared_bytes(const std::type_info& type, std::size_t size) {
  return block().shared.try_emplace(type, size, nan_byte).first->second.data();
}

}  // namespace badline::emulator

using badline::emulator::state;

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  ++state().allocations;
  *memory = std::memset(::operator new(bytes), badline::emulator::nan_byte, bytes);
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  ::operator delete(memory);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind,
                            cudaStream_t) {
  ++state().copies;
  std::copy_n(static_cast<const char*>(from), bytes, static_cast<char*>(to));
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = new CUstream_st;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t) {
  ++state().waits;
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  *status = state().capturing ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->recorded_on = stream;
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  state().orderings.emplace_back(event->recorded_on, stream);
  return cudaSuccess;
}
