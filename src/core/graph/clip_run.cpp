#include "graph/clip_run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "badline/samples.hpp"
#include "base/fail.hpp"
#include "dsp/levels.hpp"
#include "dsp/resample.hpp"
#include "dsp/vector_math.hpp"
#include "graph/plan.hpp"

namespace badline::detail {

void check_input_samples(std::span<const float> samples, float max_peak) {
  const float highest = peak(samples);
  if (!std::isfinite(highest)) {
    fail<AudioError>("the audio holds samples that are NaN or infinite; pass finite samples");
  }
  if (highest > max_peak) {
    fail<AudioError>("a sample is {}, and full scale is 1; divide 16-bit values by 32768", highest);
  }
}

const Bank& bank_named(const GraphOptions& options, std::string_view name) {
  if (name == "noise") return options.noise;
  if (name == "speech") return options.speech;
  if (name == "rirs") return options.rirs;
  fail("there is no bank '{}'; {}", name, suggest(name, {"noise", "speech", "rirs"}));
}

ClipRun::ClipRun(const Graph& through, std::span<const float> audio, int audio_rate,
                 ClipKey clip_key)
    : graph(through), input(audio), input_rate(audio_rate), key(std::move(clip_key)) {
  check_sample_rate(input_rate);
}

std::vector<float>& ClipRun::samples_at(int rate) {
  for (const auto& [kernel, own_rate] : std::exchange(deferred, {})) {
    run_aligned(*kernel, samples_at(own_rate));
  }
  const int graph_rate = graph.sample_rate();
  if (rate_ == 0) {
    // The input is checked after its first conversion, when there is usually less of it.
    if (input_rate == graph_rate) {
      convert(input, graph_rate, rate);
    } else {
      samples_ = badline::resample(input, input_rate, graph_rate);
      rate_ = graph_rate;
    }
    check_input(samples_.empty() ? input : samples_);
  }
  if (rate != rate_) convert(samples_, rate_, rate);
  return samples_;
}

std::span<const float> ClipRun::view() {
  if (rate_ != 0 || input_rate != graph.sample_rate() || !deferred.empty()) {
    return samples_at(graph.sample_rate());
  }
  check_input(input);
  return input;
}

void ClipRun::check_input(std::span<const float> samples) {
  if (std::exchange(checked_, true) || stream) return;
  check_input_samples(samples, graph.options().max_input_peak);
}

void ClipRun::replace(std::vector<float> samples) {
  samples_ = std::move(samples);
  rate_ = graph.sample_rate();
}

void ClipRun::convert(std::span<const float> samples, int from_rate, int to_rate) {
  const int graph_rate = graph.sample_rate();
  if (from_rate == graph_rate) length_ = samples.size();
  samples_ = resample(samples, from_rate, to_rate, covering_size(length_, graph_rate, to_rate),
                      passband_between(from_rate, to_rate));
  rate_ = to_rate;
}

Output ClipRun::finish() {
  std::vector<float>& samples = samples_at(graph.sample_rate());
  if (const double gain_db = fit_full_scale(samples); gain_db != 0) {
    trace.steps.emplace_back(Value::Map{{"type", headroom_entry}, {"gain_db", gain_db}});
  }
  return {std::move(samples), graph.sample_rate(), std::move(trace)};
}

}  // namespace badline::detail
