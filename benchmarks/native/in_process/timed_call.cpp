// Lets Python time a call from C++ in its own process and on its own array. Where memory happens to
// lie changes a long clip's time by more than the bindings add.
#include <chrono>

#include "badline/graph.hpp"

extern "C" double badline_time_call(const char* recipe, const float* audio, std::size_t size) {
  using Clock = std::chrono::steady_clock;
  const badline::Graph graph(badline::Recipe::from_yaml(recipe));
  Clock::duration best = Clock::duration::max();
  for (int repeat = 0; repeat < 1000; ++repeat) {
    const Clock::time_point start = Clock::now();
    graph({audio, size}, graph.sample_rate(), {"0"});
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double>(best).count();
}
