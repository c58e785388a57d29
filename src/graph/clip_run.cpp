#include "graph/clip_run.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "corpus/audio_file.hpp"
#include "dsp/levels.hpp"
#include "dsp/resample.hpp"
#include "dsp/vector_math.hpp"
#include "graph/plan.hpp"

namespace badline::detail {

const Bank& bank_named(const GraphOptions& options, std::string_view name) {
  if (name == "noise") return options.noise;
  if (name == "speech") return options.speech;
  if (name == "rirs") return options.rirs;
  fail("there is no bank '{}'; {}", name, suggest(name, {"noise", "speech", "rirs"}));
}

ClipRun::ClipRun(const Graph& through, std::span<const float> audio, int audio_rate,
                 ClipKey clip_key)
    : graph(through), input(audio), input_rate(audio_rate), key(clip_key) {
  check_sample_rate(input_rate);
  const float highest = peak(input);
  if (!std::isfinite(highest)) {
    fail<AudioError>("the audio holds samples that are NaN or infinite; pass finite samples");
  }
  if (highest > graph.options().max_input_peak) {
    fail<AudioError>("a sample is {}, and full scale is 1; divide 16-bit values by 32768", highest);
  }
}

std::vector<float>& ClipRun::samples_at(int rate) {
  const int graph_rate = graph.sample_rate();
  if (rate_ == 0 && (input_rate != graph_rate || rate == graph_rate)) {
    samples_ = input_rate == graph_rate ? std::vector(input.begin(), input.end())
                                        : badline::resample(input, input_rate, graph_rate);
    rate_ = graph_rate;
  }
  if (rate == rate_) return samples_;
  const std::span<const float> current = rate_ == 0 ? input : samples_;
  const int current_rate = rate_ == 0 ? graph_rate : rate_;
  if (current_rate == graph_rate) length_ = current.size();
  const std::size_t size = (length_ * rate + graph_rate - 1) / graph_rate;
  const bool narrowband = std::min(rate, current_rate) == 8000;
  samples_ = resample(current, current_rate, rate, size,
                      narrowband ? Passband::telephone : Passband::full);
  rate_ = rate;
  return samples_;
}

Output ClipRun::finish() {
  std::vector<float>& samples = samples_at(graph.sample_rate());
  if (const double gain_db = fit_full_scale(samples); gain_db != 0) {
    trace.steps.emplace_back(Value::Map{{"type", headroom_entry}, {"gain_db", gain_db}});
  }
  return {std::move(samples), graph.sample_rate(), std::move(trace)};
}

}  // namespace badline::detail
