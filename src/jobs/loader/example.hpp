#pragma once

#include <cstdint>
#include <vector>

#include "badline/graph.hpp"

namespace badline::detail {

/// A degraded clip as a training loop gets it.
struct TrainingExample {
  std::vector<float> audio;
  std::vector<float> clean;  ///< Empty unless it was asked for.
  Value fields;
};

/// Throws AudioError, naming the clip.
TrainingExample make_example(const Graph& graph, const Clip& clip, std::uint64_t epoch, bool clean);

}  // namespace badline::detail
