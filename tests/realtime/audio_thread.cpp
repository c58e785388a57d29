// Counts the allocations and locks of a stream, in badline and in every library under it.
#include <dlfcn.h>
#include <pthread.h>

#include <cstdlib>

#include "badline/step.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace {

struct Counts {
  int allocations = 0;
  int locks = 0;
};
thread_local Counts counts;

}  // namespace

extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t size) { return ++counts.allocations, __libc_malloc(size); }
void* calloc(std::size_t count, std::size_t size) {
  return ++counts.allocations, __libc_calloc(count, size);
}
void* realloc(void* old, std::size_t size) {
  return ++counts.allocations, __libc_realloc(old, size);
}
void* memalign(std::size_t alignment, std::size_t size) {
  return ++counts.allocations, __libc_memalign(alignment, size);
}
void* aligned_alloc(std::size_t alignment, std::size_t size) { return memalign(alignment, size); }
int posix_memalign(void** made, std::size_t alignment, std::size_t size) {
  return (*made = memalign(alignment, size)) ? 0 : ENOMEM;
}

#define COUNT_LOCK(name, Lock)                                                         \
  int name(Lock lock) {                                                                \
    static const auto real = reinterpret_cast<int (*)(Lock)>(dlsym(RTLD_NEXT, #name)); \
    return ++counts.locks, real(lock);                                                 \
  }
COUNT_LOCK(pthread_mutex_lock, pthread_mutex_t*)
COUNT_LOCK(pthread_rwlock_rdlock, pthread_rwlock_t*)
COUNT_LOCK(pthread_rwlock_wrlock, pthread_rwlock_t*)
}

namespace badline::test {
namespace {

/// A bank is read under a lock and into new memory, so these counts show reading too.
GraphOptions banks() {
  return {.noise = Bank({BankEntry{"hiss", {white_noise(20000), 22050}}}), .speech = speech_bank()};
}

/// Over a call of 20 s in frames of changing size, after its first `warm_up_s`.
Counts counts_of(Stream stream, int rate, double warm_up_s) {
  const Samples voice = resample(speech(), 16000, rate);
  Samples buffer(16 * 4000);
  Random random(1);
  for (std::size_t time = 0; time < 20U * rate;) {
    const std::size_t size = random.below(4000);
    if (static_cast<double>(time) <= warm_up_s * rate) counts = {};
    stream.process(std::span(voice).subspan(time % (voice.size() - 4000), size), buffer);
    time += size;
  }
  return counts;
}

TEST(AudioThread, TheCountsSeeWhatTheyLookFor) {
  const GraphOptions options = banks();
  counts = {};
  options.noise.read(0, 16000, 0, 10);
  EXPECT_GT(counts.allocations, 0);
  EXPECT_GT(counts.locks, 0);
}

TEST(AudioThread, NoStepAllocatesOrLocks) {
  const std::string lossy = ", loss: {rate: 0.1, burst: 3}, jitter: {mean_ms: 20}";
  std::vector<std::string> steps = {"agc",
                                    "babble, snr_db: 9",
                                    "band_pass, low_hz: 100",
                                    "clean",
                                    "clip, threshold_db: -20",
                                    "clock_drift, ppm: -500",
                                    "colored_noise, color: pink, snr_db: 9",
                                    "denoise",
                                    "dtmf, snr_db: 0",
                                    "echo, delay_ms: 90, gain_db: -9",
                                    "equalizer",
                                    "g711",
                                    "gain, gain_db: 30",
                                    "gate",
                                    "handset",
                                    "hum, snr_db: 9",
                                    "jitter, mean_ms: 30",
                                    "level",
                                    "noise_events, snr_db: 0",
                                    "opus, bitrate_kbps: 32, fec: true" + lossy,
                                    "overlap, snr_db: 0",
                                    "packet_loss, rate: 0.1",
                                    "pad, before_s: 1",
                                    "pitch, semitones: 4",
                                    "reverb, rt60_s: 1",
                                    "room}, {type: noise, snr_db: 9, in_room: true"};
  for (const char* codec : {"amr_nb", "amr_wb", "g711", "g722", "g726", "g729", "gsm", "lc3", "mp3",
                            "msbc", "vorbis"}) {
    steps.push_back(codec + lossy);
  }
  std::string all;
  for (const std::string& step : steps) {
    const Graph graph = graph_of("{type: " + step + "}", banks());
    const std::string name = step.substr(0, step.find(','));
    // Their libraries grow their own buffers to fit the first sounds.
    const bool grows = name == "mp3" || name == "pitch" || name == "vorbis";
    for (const int rate : {16000, 44100}) {
      const Counts counted =
          counts_of(graph.stream(rate, {"a"}, {.output_rate = rate}), rate, grows ? 2 : 0);
      EXPECT_EQ(counted.allocations, 0) << step << " at " << rate;
      // Inside WebRTC, each block takes a mutex that belongs to this one stream, and so never
      // waits.
      EXPECT_LE(counted.locks, name == "denoise" ? 2030 : 0) << step << " at " << rate;
    }
    all += step + ' ';
  }
  for (const StepType* type : step_types())
    EXPECT_TRUE(!type->streams || contains(all, type->name));
}

}  // namespace
}  // namespace badline::test
