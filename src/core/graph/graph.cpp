#include "badline/graph.hpp"

#include <algorithm>
#include <array>

#include "badline/samples.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "graph/clip_run.hpp"
#include "graph/drawn_steps.hpp"
#include "graph/plan.hpp"

namespace badline {
namespace {

using detail::DrawnStep;
using detail::PlanStep;

void check_length(std::span<const DrawnStep> steps, const detail::ClipRun& run) {
  double seconds = static_cast<double>(run.input.size()) / run.input_rate;
  for (const DrawnStep& step : steps) {
    if (step.type->duration_after) seconds = step.type->duration_after(step.values, seconds);
    if (seconds * run.graph.sample_rate() <= max_clip_samples) continue;
    detail::fail<AudioError>(
        "the step '{}' would make the clip {:.0f} s long, and a clip may have {} samples",
        step.type->name, seconds, max_clip_samples);
  }
}

/// Steps measure these only when they apply, which after an edit, or on other audio, they may not.
constexpr std::array occasional_measurements = {
    "time_scale",   "time_shift_s",      "skipped",     "headroom_gain_db",
    "late_packets", "recovered_packets", "dtx_packets", "keys_past_the_end"};

void replay_step(DrawnStep& step, detail::ClipRun& run) {
  // They are blanked first, and not erased, so that a plain replay keeps its fields in order.
  for (const char* name : occasional_measurements) {
    if (Value* stale = step.values.find(name)) *stale = Value();
  }
  apply_step(step, run);
  Value& replayed = run.trace.steps.back();
  for (const char* name : occasional_measurements) {
    if (const Value* blank = replayed.find(name); blank && blank->is_null()) replayed.erase(name);
  }
}

}  // namespace

Graph::Graph(Recipe recipe, GraphOptions options)
    : recipe_(std::move(recipe)), options_(std::move(options)) {
  detail::require_banks(recipe_.plan().required_banks, options_);
}

Graph::Graph(const std::string& preset_or_path, GraphOptions options)
    : Graph(Recipe::load(preset_or_path), std::move(options)) {}

Output Graph::operator()(std::span<const float> audio, int sample_rate, const ClipKey& key) const {
  detail::ClipRun run(*this, audio, sample_rate, key);
  std::vector<DrawnStep> steps = detail::draw_steps(run);
  check_length(steps, run);
  detail::run_steps(steps, run);
  return run.finish();
}

OutputView Graph::operator()(std::span<const float> audio, int sample_rate, const ClipKey& key,
                             std::span<float> buffer) const {
  Output out = (*this)(audio, sample_rate, key);
  if (out.audio.size() > buffer.size()) {
    detail::fail("the output has {} samples, and its buffer only {}", out.audio.size(),
                 buffer.size());
  }
  std::ranges::copy(out.audio, buffer.begin());
  return {buffer.first(out.audio.size()), out.sample_rate, std::move(out.trace)};
}

std::string detail::id_of_samples(std::span<const float> audio) {
  return std::to_string(
      derive_seed(0, {reinterpret_cast<const char*>(audio.data()), audio.size_bytes()}));
}

Output apply(const Step& step, std::span<const float> audio, int sample_rate,
             GraphOptions options) {
  const Graph graph(Recipe(sample_rate, {step}), std::move(options));
  return graph(audio, sample_rate, {detail::id_of_samples(audio)});
}

std::vector<Output> Graph::batch(std::span<const std::span<const float>> audios, int sample_rate,
                                 std::span<const std::string> ids,
                                 const BatchOptions& options) const {
  if (audios.size() != ids.size()) {
    detail::fail("there are {} clips and {} ids; pass one id per clip", audios.size(), ids.size());
  }
  if (!options.fields.empty() && options.fields.size() != ids.size()) {
    detail::fail("there are {} clips and {} sets of fields; pass one per clip", ids.size(),
                 options.fields.size());
  }
  std::vector<Output> outputs(audios.size());
  const auto run_one = [&](std::size_t i) {
    try {
      ClipKey key{ids[i], options.epoch};
      if (!options.fields.empty()) key.fields = options.fields[i];
      outputs[i] = (*this)(audios[i], sample_rate, key);
    } catch (const AudioError& error) {
      detail::fail<AudioError>("clip '{}': {}", ids[i], error.what());
    }
  };
  detail::parallel_for(audios.size(), options.threads, run_one, options.progress);
  return outputs;
}

Output Graph::replay(std::span<const float> audio, int sample_rate, const Trace& trace) const {
  const detail::Document document{"trace", trace.steps};
  detail::ClipRun run(*this, audio, sample_rate, {});
  std::vector<DrawnStep> steps;
  for (const detail::Node& entry : detail::Node(document).items()) {
    if (entry.find("stream_level_dbov") || entry.find("limited_samples")) {
      entry.fail("this step ran in a stream, and a clip would differ; stream the call again");
    }
    if (entry.at("type").value() == detail::headroom_entry) continue;  // It is measured again.
    // A trace may have been edited, so it is checked as a recipe is, and given the defaults.
    detail::Surroundings around{recipe_.sample_rate(), true};
    const PlanStep step = detail::read_plain_step(entry, around);
    detail::require_banks(around.needed_banks, options_);
    steps.push_back({step.type, entry.value()});
    detail::draw_settings(step.settings, 0, steps.back().values);
  }
  check_length(steps, run);
  for (DrawnStep& step : steps) replay_step(step, run);
  return run.finish();
}

}  // namespace badline
