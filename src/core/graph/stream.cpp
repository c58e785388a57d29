#include "badline/stream.hpp"

#include "badline/graph.hpp"
#include "badline/samples.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "dsp/stand_in_voice.hpp"
#include "graph/drawn_steps.hpp"
#include "graph/pipeline.hpp"

namespace badline {
namespace {

/// It goes by what the recipe may draw, so that a graph does not fail for some ids only.
void check_streams(const detail::PlanStep& step, const detail::ClipRun& run) {
  const std::uint64_t epoch = run.key.training_epoch.value_or(run.key.epoch);
  if (step.probability.at(epoch) == 0 || step.weight.at(epoch) == 0) return;
  for (const detail::FieldTest& test : step.when) {
    if (!detail::same_field_name(test.field, "duration")) continue;
    detail::fail(
        "a step's `when` goes by the duration, which a stream does not know; leave it out");
  }
  if (!detail::is_eligible(step, run)) return;
  if (step.type && !step.type->streams) {
    detail::fail("the step '{}' needs the whole clip, and cannot be in a stream; leave it out",
                 step.type->name);
  }
  for (const detail::PlanStep& child : step.children) check_streams(child, run);
}

}  // namespace

Stream Graph::stream(int sample_rate, const ClipKey& key, const StreamOptions& options) const {
  const int own_rate = this->sample_rate();
  const int output_rate = options.output_rate == 0 ? own_rate : options.output_rate;
  check_sample_rate(sample_rate);
  check_sample_rate(output_rate);
  if (!(options.speech_level_dbov >= -90 && options.speech_level_dbov <= 0)) {
    detail::fail("{} is {}, and must be from -90 to 0; speech is usually near -26",
                 detail::option("speech_level_dbov"), options.speech_level_dbov);
  }
  const std::vector<float> voice = detail::stand_in_voice(own_rate, options.speech_level_dbov);
  detail::ClipRun run(*this, voice, own_rate, key);
  check_streams(recipe_.plan().root, run);
  auto pipeline =
      std::make_unique<detail::Pipeline>(key.id, sample_rate, own_rate, options_.max_input_peak);
  run.stream = pipeline.get();
  run.speech_level_dbov = options.speech_level_dbov;
  std::vector<detail::DrawnStep> steps = detail::draw_steps(run);
  detail::run_steps(steps, run);
  pipeline->start(std::move(run.trace), output_rate, options.pad_start);
  return Stream(std::move(pipeline));
}

Stream::Stream(std::unique_ptr<detail::Pipeline> pipeline) : pipeline_(std::move(pipeline)) {}
Stream::Stream(Stream&& other) noexcept = default;
Stream& Stream::operator=(Stream&& other) noexcept = default;
Stream::~Stream() = default;

std::vector<float> Stream::process(std::span<const float> audio) {
  std::vector<float> output(output_size(audio.size()));
  output.resize(process(audio, output).size());
  return output;
}

std::span<float> Stream::process(std::span<const float> audio, std::span<float> buffer) {
  return pipeline_->process(audio, buffer);
}

std::size_t Stream::output_size(std::size_t input_size) const {
  return pipeline_->output_size(input_size);
}

std::vector<float> Stream::finish() { return pipeline_->finish(); }
std::size_t Stream::latency() const { return pipeline_->latency(); }
int Stream::sample_rate() const { return pipeline_->output_rate(); }
Trace Stream::trace() const { return pipeline_->trace(); }

}  // namespace badline
