#include "loader/example.hpp"

#include "augment/clip_writer.hpp"
#include "badline/pairs.hpp"
#include "base/fail.hpp"

namespace badline::detail {

TrainingExample make_example(const Graph& graph, const Clip& clip, std::uint64_t epoch,
                             bool clean) try {
  const Audio input = load(clip);
  Output output = degrade_clip(graph, clip, input, epoch);
  TrainingExample example;
  if (clean) {
    example.clean =
        aligned_clean(graph, input.samples, input.sample_rate, output.trace, output.audio.size());
  }
  Value& fields = example.fields = degraded_fields(clip, output);
  fields["id"] = clip.id;
  // No new file is written, so the path and the offset still say where the clean audio lies.
  if (Value* offset = fields.find("offset")) *offset = clip.segment.offset_s;
  example.audio = std::move(output.audio);
  return example;
} catch (const AudioError& error) {
  fail<AudioError>("clip '{}': {}", clip.id, error.what());
}

}  // namespace badline::detail
