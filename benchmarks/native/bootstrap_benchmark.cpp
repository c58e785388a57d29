// Times 1,000 resamples on one thread. The job has the numbers of `clips` and of `rates`.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "badline/random.hpp"
#include "badline/statistics.hpp"
#include "job.hpp"

namespace badline::benchmarks {
namespace {

void resample_clips(benchmark::State& state) {
  const Value given = job();
  Random random(0);
  std::vector<ErrorCounts> counts(given.at("rates").integer());
  for (ErrorCounts& each : counts) {
    for (auto clips = given.at("clips").integer(); clips > 0; --clips) {
      each.errors.push_back(random.below(5));
      each.lengths.push_back(5 + random.below(35));
    }
  }
  double best = 1e30;
  while (state.KeepRunning()) {
    best = std::min(best, seconds_of([&] { bootstrap(counts, {}, {.threads = 1}); }));
  }
  state.counters["seconds"] = best;
}
BENCHMARK(resample_clips);

}  // namespace
}  // namespace badline::benchmarks
