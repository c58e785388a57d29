#include "loader/example.hpp"

#include "augment/clip_writer.hpp"
#include "base/fail.hpp"

namespace badline::detail {

TrainingExample make_example(const Graph& graph, const Clip& clip, std::uint64_t epoch) try {
  Output output = degrade_clip(graph, clip, epoch);
  Value fields = degraded_fields(clip, output);
  fields["id"] = clip.id;
  // No new file is written, so the path and the offset still say where the clean audio lies.
  if (Value* offset = fields.find("offset")) *offset = clip.segment.offset_s;
  return {std::move(output.audio), std::move(fields)};
} catch (const AudioError& error) {
  fail<AudioError>("clip '{}': {}", clip.id, error.what());
}

}  // namespace badline::detail
