// Times a graph on a job's clips. The job has `recipe`, `clips`, and optionally `noise`, `speech`,
// `rirs`, `copies` (of each clip, under other ids) and `threads`, and for streams `bare`.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <numeric>

#include "badline/badline.hpp"
#include "bare_codecs.hpp"
#include "dsp/vector_math.hpp"
#include "job.hpp"

namespace badline::benchmarks {
namespace {

struct GraphJob {
  GraphJob() : graph(make_graph()) {
    for (const Clip& clip : read_clips(given.at("clips").string())) audios.push_back(load(clip));
    const Value* copies = given.find("copies");
    for (std::size_t i = 0; i < audios.size() * (copies ? copies->integer() : 1); ++i) {
      clips.emplace_back(audios[i % audios.size()].samples);
      ids.push_back(std::to_string(i));
    }
  }

  Graph make_graph() const {
    const auto bank = [&](const char* name) {
      return given.find(name) ? Bank(given.at(name).string()) : Bank();
    };
    const Value& recipe = given.at("recipe");
    return Graph(recipe.is_string() ? Recipe::load(recipe.string()) : Recipe(recipe),
                 {.noise = bank("noise"), .speech = bank("speech"), .rirs = bank("rirs")});
  }

  int rate() const { return audios[0].sample_rate; }
  Output degrade(std::size_t i) const { return graph(clips[i], rate(), {ids[i]}); }

  Value given = job();
  Graph graph;
  std::vector<Audio> audios;
  std::vector<std::span<const float>> clips;
  std::vector<std::string> ids;
};

/// Each clip's best time is kept, which sheds the noise of a shared machine.
class BestTimes {
 public:
  explicit BestTimes(std::size_t count) : best_(count, 1e30) {}

  template <class Work>
  void time(std::size_t index, const Work& work) {
    best_[index] = std::min(best_[index], seconds_of(work));
  }
  double total() const { return std::accumulate(best_.begin(), best_.end(), 0.0); }

 private:
  std::vector<double> best_;
};

/// For each codec in a clip's trace, the bare library at work on the audio that reached it.
std::vector<std::function<void()>> bare_work(const GraphJob& work, std::size_t clip) {
  std::vector<std::function<void()>> calls;
  Trace before;
  for (const Value& step : work.degrade(clip).trace.steps) {
    if (const auto codec = bare_codecs().find(step.at("type").string());
        codec != bare_codecs().end()) {
      const Output heard = work.graph.replay(work.clips[clip], work.rate(), before);
      const auto audio = resample(heard.audio, heard.sample_rate, codec->second.sample_rate);
      std::vector<std::int16_t> samples(audio.size());
      detail::to_int16(audio, samples.data());
      calls.emplace_back([=] { codec->second.round_trip(step, samples); });
    }
    before.steps.push_back(step);
  }
  return calls;
}

void time_graph(benchmark::State& state, bool beside_bare_codecs) {
  const GraphJob work;
  const std::size_t count = work.clips.size();
  std::vector<std::vector<std::function<void()>>> bare(count);
  for (std::size_t i = 0; i < count && beside_bare_codecs; ++i) bare[i] = bare_work(work, i);
  BestTimes ours(count);
  BestTimes library(count);
  for ([[maybe_unused]] const auto iteration : state) {
    for (int pass = 0; pass < 3; ++pass) {
      for (std::size_t i = 0; i < count; ++i) {
        ours.time(i, [&] { benchmark::DoNotOptimize(work.degrade(i)); });
        library.time(i, [&] {
          for (const auto& call : bare[i]) call();
        });
      }
    }
  }
  state.counters["seconds"] = ours.total();
  if (beside_bare_codecs) state.counters["bare_seconds"] = library.total();
}

void graph(benchmark::State& state) { time_graph(state, false); }
BENCHMARK(graph);

void graph_and_bare_codecs(benchmark::State& state) { time_graph(state, true); }
BENCHMARK(graph_and_bare_codecs);

void batch(benchmark::State& state) {
  const GraphJob work;
  const BatchOptions options{.threads = static_cast<int>(work.given.at("threads").integer())};
  BestTimes best(1);
  for ([[maybe_unused]] const auto iteration : state) {
    for (int pass = 0; pass < 3; ++pass) {
      best.time(0, [&] { work.graph.batch(work.clips, work.rate(), work.ids, options); });
    }
  }
  state.counters["seconds"] = best.total();
}
BENCHMARK(batch);

/// Every clip is a call, and all are open at once: each gets 20 ms in turn, as on a server.
void streams(benchmark::State& state) {
  const GraphJob work;
  const std::size_t count = work.clips.size();
  const std::size_t frame = work.rate() / 50;
  const std::size_t ticks = work.clips[0].size() / frame;
  std::vector<std::function<void()>> bare;
  for (std::size_t i = 0; i < count && work.given.find("bare"); ++i) {
    std::ranges::move(bare_work(work, i), std::back_inserter(bare));
  }
  std::vector<float> buffer(work.graph.sample_rate());
  BestTimes making(count);
  BestTimes ours(1);
  BestTimes library(1);
  for ([[maybe_unused]] const auto iteration : state) {
    for (int pass = 0; pass < 3; ++pass) {
      std::vector<Stream> calls;
      for (std::size_t i = 0; i < count; ++i) {
        making.time(i, [&] { calls.push_back(work.graph.stream(work.rate(), {work.ids[i]})); });
      }
      ours.time(0, [&] {
        for (std::size_t tick = 0; tick < ticks; ++tick) {
          for (std::size_t i = 0; i < count; ++i) {
            benchmark::DoNotOptimize(
                calls[i].process(work.clips[i].subspan(tick * frame, frame), buffer));
          }
        }
      });
      library.time(0, [&] {
        for (const auto& call : bare) call();
      });
    }
  }
  state.counters["seconds"] = ours.total();
  state.counters["making_seconds"] = making.total();
  if (!bare.empty()) state.counters["bare_seconds"] = library.total();
}
BENCHMARK(streams);

}  // namespace
}  // namespace badline::benchmarks
