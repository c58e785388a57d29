#include "fit/studio.hpp"

#include <utility>

#include "badline/graph.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "fit/measure.hpp"

namespace badline::detail::matching {
namespace {

Graph denoising_graph(int sample_rate) {
  return Graph(Recipe::from_yaml(
      fmt::format("sample_rate: {}\nsteps: [{}]", sample_rate, denoise_step_yaml)));
}

}  // namespace

Studio::Studio(std::vector<std::vector<float>> speech, int sample_rate, int threads,
               std::function<void()> tick)
    : speech_(std::move(speech)),
      denoised_(speech_.size()),
      sample_rate_(sample_rate),
      threads_(threads),
      tick_(std::move(tick)) {
  try {
    denoising_graph(sample_rate)(std::vector<float>(100), sample_rate, {.id = "0"});
  } catch (const UsageError&) {
    can_denoise_ = false;
  }
}

std::vector<MarkedStretch> Studio::take(const std::string& yaml, std::size_t first,
                                        std::size_t count) {
  return take(yaml, first, count, speech_);
}

std::vector<MarkedStretch> Studio::take(CallLine line, std::size_t first, std::size_t count) {
  const bool denoises = std::exchange(line.denoise, false);
  if (denoises) {
    const Graph graph = denoising_graph(sample_rate_);
    parallel_for(std::min(count, speech_.size()), threads_, [&](std::size_t i) {
      const std::size_t clip = (first + i) % speech_.size();
      if (!denoised_[clip].empty()) return;
      denoised_[clip] = graph(speech_[clip], sample_rate_, {.id = "0"}).audio;
    });
  }
  return take(recipe_of({&line, 1}, sample_rate_, has_noise()), first, count,
              denoises ? denoised_ : speech_);
}

std::vector<MarkedStretch> Studio::take(const std::string& yaml, std::size_t first,
                                        std::size_t count,
                                        const std::vector<std::vector<float>>& clips) {
  const Graph graph(Recipe::from_yaml(yaml), {.noise = noise_});
  std::vector<std::vector<MarkedStretch>> measured(count);
  parallel_for(count, threads_, [&](std::size_t i) {
    const std::string id = std::to_string(first + i);
    SideMeter meter(sample_rate_);
    meter.add(graph(clips[(first + i) % clips.size()], sample_rate_, {.id = id}).audio);
    measured[i] = meter.finish();
  });
  std::vector<MarkedStretch> all;
  for (const auto& some : measured) all.insert(all.end(), some.begin(), some.end());
  tick_();
  return all;
}

}  // namespace badline::detail::matching
