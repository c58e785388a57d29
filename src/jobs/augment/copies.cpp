#include "augment/copies.hpp"

#include "base/fail.hpp"

namespace badline::detail {
namespace {

/// Has a speed step's choices taken in turn where the copies share them evenly, as in Kaldi's
/// three-way sets. Returns whether there is such a step.
bool take_speeds_in_turn(Value& node, std::size_t copy, std::size_t count) {
  bool found = false;
  if (Value* steps = node.find("steps")) {
    for (Value& step : steps->list()) found |= take_speeds_in_turn(step, copy, count);
  }
  Value* factor = node.find("type") && node.at("type") == "speed" ? node.find("factor") : nullptr;
  const Value* choice = factor && factor->is_map() ? factor->find("choice") : nullptr;
  if (!choice || factor->map().size() > 1 || count % choice->list().size() != 0) return found;
  *factor = Value(choice->list()[copy % choice->list().size()]);
  return true;
}

}  // namespace

void check_copies(std::size_t count) {
  constexpr std::size_t max_copies = 1000;
  if (count < 1 || count > max_copies) fail("copies is {}; give 1 to {}", count, max_copies);
}

std::vector<Graph> graphs_of_copies(const Graph& graph, std::size_t count) {
  check_copies(count);
  std::vector<Graph> graphs;
  for (std::size_t copy = 0; copy < count; ++copy) {
    Value definition = graph.recipe().definition();
    const bool differs = count > 1 && take_speeds_in_turn(definition, copy, count);
    graphs.push_back(differs ? Graph(Recipe(definition), graph.options()) : graph);
  }
  return graphs;
}

std::string id_of_copy(const Clip& clip, std::size_t copy, std::size_t count) {
  return count == 1 ? clip.id : fmt::format("{}-copy{}", clip.id, copy + 1);
}

}  // namespace badline::detail
