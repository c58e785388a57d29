#pragma once

#include <chrono>
#include <cstdlib>

#include "badline/value.hpp"

namespace badline::benchmarks {

/// What the suite that started this program wants timed: the arguments of `Bench.native`.
inline Value job() {
  const char* json = std::getenv("BADLINE_BENCHMARK_JOB");
  return Value::from_json(json ? json : "{}");
}

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace badline::benchmarks
