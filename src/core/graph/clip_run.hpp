#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "badline/graph.hpp"
#include "badline/kernel.hpp"

namespace badline::detail {

/// The bank "noise", "speech" or "rirs".
const Bank& bank_named(const GraphOptions& options, std::string_view name);

/// For a clip that was given no id.
std::string id_of_samples(std::span<const float> audio);

/// Throws AudioError unless the samples are finite, and within `max_peak`.
void check_input_samples(std::span<const float> samples, float max_peak);

/// One clip on its way through a graph. The audio is copied or resampled only when a step asks.
/// While a stream is set up, the clip is the voice that stands in for it.
struct ClipRun {
  ClipRun(const Graph& through, std::span<const float> audio, int audio_rate, ClipKey clip_key);

  std::vector<float>& samples_at(int rate);
  /// Both are at the graph's rate.
  std::span<const float> view();
  void replace(std::vector<float> samples);
  /// Brings the clip back to the graph's rate and within full scale.
  Output finish();

  const Graph& graph;
  const std::span<const float> input;
  const int input_rate;
  const ClipKey key;
  Trace trace;
  Pipeline* stream = nullptr;
  double speech_level_dbov = 0;  ///< Of the stream.
  bool step_has_looked = false;  ///< At the audio, so that a stream's trace must give that level.
  /// Kernels, with their rates, that the stand-in passes only if a later step asks to see it.
  std::vector<std::pair<std::unique_ptr<Kernel>, int>> deferred;

 private:
  void check_input(std::span<const float> samples);
  void convert(std::span<const float> samples, int from_rate, int to_rate);

  std::vector<float> samples_;
  int rate_ = 0;            ///< Of samples_; 0 until the input is first asked for.
  std::size_t length_ = 0;  ///< At the graph's rate, while samples_ is at another.
  bool checked_ = false;
};

}  // namespace badline::detail
