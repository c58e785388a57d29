#include "badline/pairs.hpp"

#include <algorithm>
#include <iterator>

#include "base/fail.hpp"

namespace badline {
namespace {

/// `pad` and `shift` may only add silence after the clip, which later steps then have to work on.
bool moves_time(const Value& step) {
  const Value& type = step.at("type");
  return step.find("time_scale") || step.find("time_shift_s") || type == "pad" || type == "shift";
}

bool moved_alike(const Value& first, const Value& second) {
  const Trace one{{first}};
  const Trace other{{second}};
  return one.map_time(0) == other.map_time(0) && one.map_time(1) == other.map_time(1);
}

}  // namespace

std::vector<float> aligned_clean(const Graph& graph, std::span<const float> audio, int sample_rate,
                                 const Trace& trace, std::size_t size) {
  Trace moves;
  std::ranges::copy_if(trace.steps, std::back_inserter(moves.steps), moves_time);
  Output clean = graph.replay(audio, sample_rate, moves);
  for (std::size_t i = 0; i < moves.steps.size(); ++i) {
    if (moved_alike(moves.steps[i], clean.trace.steps[i])) continue;
    detail::fail(
        "the step '{}' moves the clean clip otherwise than the degraded one, so they make no pair; "
        "put it first in the recipe",
        moves.steps[i].at("type").string());
  }
  clean.audio.resize(size);  // A step may add or cut a tail without moving anything.
  return std::move(clean.audio);
}

}  // namespace badline
