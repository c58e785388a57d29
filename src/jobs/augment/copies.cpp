#include "augment/copies.hpp"

#include "augment/clip_writer.hpp"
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

void Copies::check_count(std::size_t count) {
  constexpr std::size_t max_copies = 1000;
  if (count < 1 || count > max_copies) fail("copies is {}; give 1 to {}", count, max_copies);
}

Copies::Copies(const Graph& graph, std::size_t count, std::uint64_t epoch) : epoch_(epoch) {
  check_count(count);
  for (std::size_t copy = 0; copy < count; ++copy) {
    Value definition = graph.recipe().definition();
    const bool differs = count > 1 && take_speeds_in_turn(definition, copy, count);
    graphs_.push_back(differs ? Graph(Recipe(definition), graph.options()) : graph);
  }
}

std::string id_of_copy(const Clip& clip, std::size_t copy, std::size_t count) {
  return count == 1 ? clip.id : fmt::format("{}-copy{}", clip.id, copy + 1);
}

Output Copies::degrade(const Clip& clip, const Audio& audio, std::size_t copy) const {
  return degrade_clip(graphs_[copy], clip, audio, epoch_, copy, size());
}

Value Copies::fields(const Clip& clip, const Output& output, std::size_t copy) const {
  Value fields = degraded_fields(clip, output);
  if (size() == 1) return fields;
  fields["id"] = id_of_copy(clip, copy, size());
  fields["copy_of"] = clip.id;
  return fields;
}

}  // namespace badline::detail
