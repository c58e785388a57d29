#include "graph/pipeline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/crash_guard.hpp"
#include "base/fail.hpp"
#include "dsp/limiter.hpp"
#include "dsp/resample.hpp"
#include "graph/clip_run.hpp"
#include "graph/plan.hpp"

namespace badline::detail {

Pipeline::Pipeline(std::string_view id, int input_rate, int graph_rate, float max_input_peak)
    : id_(id), input_rate_(input_rate), graph_rate_(graph_rate), max_input_peak_(max_input_peak) {
  convert_whole(input_rate, graph_rate);
}

void Pipeline::append(Link link, std::size_t entry) {
  convert_to(link.sample_rate);
  const int rate = link.sample_rate;
  parts_.push_back({std::move(link), rate, entry});
}

// As a clip goes to a codec's rate and back.
void Pipeline::convert_to(int rate) {
  const int from = parts_.empty() ? graph_rate_ : parts_.back().output_rate;
  if (from == rate) return;
  parts_.push_back({{resampling_stage(from, rate, passband_between(from, rate)), from}, rate});
}

// As `resample` changes the rate of a whole clip.
void Pipeline::convert_whole(int from_rate, int to_rate) {
  if (from_rate == to_rate) return;
  const auto total = [=](std::size_t& length) {
    return length = resampled_size(length, from_rate, to_rate);
  };
  parts_.push_back({{resampling_stage(from_rate, to_rate), from_rate, total}, to_rate});
}

void Pipeline::start(Trace drawn, int output_rate, bool pad_start) {
  drawn_ = std::move(drawn);
  output_rate_ = output_rate;
  for (const Value& step : drawn_.steps) {
    if (const Value* scale = step.find("time_scale")) time_scale_ *= scale->number();
  }
  convert_to(graph_rate_);
  convert_whole(graph_rate_, output_rate);
  parts_.push_back({{stage_of(std::make_unique<Limiter>(1.0F, output_rate, "gain_db")), output_rate,
                     [](std::size_t& length) { return length; }},
                    output_rate,
                    drawn_.steps.size()});

  latency_ = worst_lag();
  std::size_t most = piece_samples;
  for (const Part& part : parts_) {
    const Timing timing = part.stage->timing();
    const std::size_t inputs = most;
    most = timing.ready(static_cast<std::int64_t>(inputs) + 2 * (timing.block + timing.delay)) + 2;
    part.stage->reserve(inputs, most);
  }
  ready_.reserve(latency_ + most);
  ready_.resize(pad_start ? latency_ : 0);
  held_back_ = latency_ - ready_.size();
}

// A stage that takes blocks may wait for all but one sample of a block. It waits less where the
// stages before it give their output in runs that fit those blocks, so this keeps track of them:
// the count so far is always `phase` and a whole number of `run`.
std::size_t Pipeline::worst_lag() const {
  double lag = 0;
  std::int64_t run = 1;
  std::int64_t phase = 0;
  for (const Part& part : parts_) {
    const Timing timing = part.stage->timing();
    const std::int64_t common = std::gcd(run, timing.block);
    const std::int64_t wait = timing.block - common + (phase % common + common) % common;
    if (common < timing.block) {
      run = timing.block;
      phase = 0;
    }
    phase = timing.ready(phase);
    const __int128 outputs = static_cast<__int128>(run) * timing.up;
    run = outputs % timing.down == 0 ? static_cast<std::int64_t>(outputs / timing.down) : 1;
    const double ratio = static_cast<double>(timing.up) / static_cast<double>(timing.down);
    lag = (lag + static_cast<double>(wait + timing.delay)) * ratio + (timing.down == 1 ? 0 : 1);
  }
  return static_cast<std::size_t>(std::ceil(lag));
}

std::size_t Pipeline::due(std::size_t taken) const {
  const std::size_t at_output_rate = taken * output_rate_ / input_rate_;
  const auto in_time = static_cast<std::size_t>(static_cast<double>(at_output_rate) * time_scale_);
  return in_time - std::min(in_time, held_back_);
}

std::size_t Pipeline::output_size(std::size_t input_size) const {
  check_open();
  return due(taken_ + input_size) - given_;
}

void Pipeline::check_open() const {
  if (state_ == State::finished) fail("the stream has finished; make another for the next call");
  if (state_ == State::failed) fail("the stream has failed in an earlier call; make another");
}

std::span<float> Pipeline::process(std::span<const float> audio, std::span<float> buffer) {
  if (const std::size_t size = output_size(audio.size()); size > buffer.size()) {
    fail("the output has {} samples, and its buffer only {}", size, buffer.size());
  }
  const std::less<const float*> before;
  const bool overlaps = before(buffer.data(), audio.data() + audio.size()) &&
                        before(audio.data(), buffer.data() + buffer.size());
  const bool outruns = output_rate_ * time_scale_ > input_rate_;
  if (overlaps && (outruns || before(audio.data(), buffer.data()))) {
    fail("the output would overwrite input that is still to be read; give it a buffer of its own");
  }
  check_input_samples(audio, max_input_peak_);

  const CrashNote note(id_, "a stream");
  state_ = State::failed;
  std::size_t written = 0;
  // On the stack it stays in the cache, however many streams take turns.
  std::array<float, piece_samples> piece;
  for (std::size_t start = 0; start < audio.size(); start += piece_samples) {
    std::span samples(piece.data(), std::min(piece_samples, audio.size() - start));
    std::copy_n(&audio[start], samples.size(), samples.data());
    taken_ += samples.size();
    for (auto part = parts_.begin(); part != parts_.end() && !samples.empty(); ++part) {
      samples = part->stage->push(samples);
      part->given += samples.size();
    }
    ready_.insert(ready_.end(), samples.begin(), samples.end());
    // Should a codec's library ever be later than it declares, the samples still all go out.
    const std::size_t count = std::min(due(taken_) - given_, ready_.size());
    std::copy_n(ready_.data(), count, buffer.data() + written);
    ready_.erase(ready_.begin(), ready_.begin() + count);
    written += count;
    given_ += count;
  }
  state_ = State::open;
  return buffer.first(written);
}

std::vector<float> Pipeline::finish() {
  check_open();
  const CrashNote note(id_, "a stream");
  state_ = State::failed;
  std::size_t length = taken_;
  std::vector<float> tail;
  for (Part& part : parts_) {
    const std::size_t total =
        part.total ? part.total(length) : covering_size(length, graph_rate_, part.output_rate);
    const std::span<float> ready = part.stage->push(tail);
    std::vector<float> rest(total - part.given);
    std::ranges::copy(ready, rest.begin());
    part.stage->finish(std::span(rest).subspan(ready.size()));
    tail = std::move(rest);
  }
  tail.insert(tail.begin(), ready_.begin(), ready_.end());
  state_ = State::finished;
  return tail;
}

Trace Pipeline::trace() const {
  Trace trace = drawn_;
  for (const Part& part : parts_) {
    for (auto& [name, value] : part.stage->measurements()) {
      if (part.entry == trace.steps.size()) {
        trace.steps.emplace_back(Value::Map{{"type", headroom_entry}});
      }
      trace.steps[part.entry][name] = std::move(value);
    }
  }
  return trace;
}

}  // namespace badline::detail
