#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/bank.hpp"
#include "badline/log_mel.hpp"
#include "badline/origin.hpp"
#include "badline/progress.hpp"
#include "badline/recipe.hpp"
#include "badline/spec_augment.hpp"
#include "badline/stream.hpp"
#include "badline/trace.hpp"

namespace badline {

struct GraphOptions {
  std::uint64_t seed = 0;
  Bank noise;
  Bank speech;
  Bank rirs;
  /// Louder input is refused. This is beyond any real audio, and safe for sums of squares.
  float max_input_peak = 1e12F;
};

/// What a clip's draws depend on, beside the graph.
struct ClipKey {
  std::string_view id;
  std::uint64_t epoch = 0;
  /// Keeps this speaker out of the clip's babble. Not needed when the speech bank lists the clip.
  std::string_view speaker;
  /// Whatever else is known of it. A `Clip` brings its own.
  Origin origin;
  /// A map of its row's fields, if the recipe has a `when`. One that it lacks must be there as
  /// null.
  Value fields;
  /// For `by_epoch`, where `epoch` counts something else too, such as copies.
  std::optional<std::uint64_t> training_epoch;
};

struct BatchOptions {
  std::uint64_t epoch = 0;
  int threads = 0;  ///< 0 for all cores.
  Progress progress;
  std::span<const Value> fields;  ///< Of each clip, if the recipe has a `when`.
};

struct Output {
  std::vector<float> audio;
  int sample_rate = 0;
  Trace trace;
};

/// An Output whose samples are at the start of the caller's buffer.
struct OutputView {
  std::span<float> audio;
  int sample_rate = 0;
  Trace trace;
};

/// A recipe bound to a seed and to banks. It is immutable and cheap to copy: any number of threads
/// may share one, and it works after `fork`.
class Graph {
 public:
  /// Throws UsageError, naming the option, if the recipe needs a bank that is not given.
  explicit Graph(Recipe recipe, GraphOptions options = {});
  explicit Graph(const std::string& preset_or_path, GraphOptions options = {});

  /// Degrades mono audio. Throws AudioError if a sample is not finite.
  Output operator()(std::span<const float> audio, int sample_rate, const ClipKey& key) const;
  /// The same into `buffer`, which may be the input. Throws UsageError if it is too short.
  OutputView operator()(std::span<const float> audio, int sample_rate, const ClipKey& key,
                        std::span<float> buffer) const;
  /// The same for what another layer has a `degrade` for, such as a manifest's Clip.
  Output operator()(const auto& clip, std::uint64_t epoch = 0) const {
    return degrade(*this, clip, epoch);
  }

  /// The same outputs as one call per clip, made on several threads.
  std::vector<Output> batch(std::span<const std::span<const float>> audios, int sample_rate,
                            std::span<const std::string> ids,
                            const BatchOptions& options = {}) const;

  /// Degrades a live call frame by frame, with the draws that a clip of this key gets. Throws
  /// UsageError, naming it, if the recipe may take a step that needs the whole clip.
  Stream stream(int sample_rate, const ClipKey& key, const StreamOptions& options = {}) const;

  /// Applies a trace again. It needs the banks, but neither the id, the seed nor the same steps.
  Output replay(std::span<const float> audio, int sample_rate, const Trace& trace) const;

  /// The recipe's log-mel, and then its SpecAugment if it has one. `padded` holds one row of equal
  /// width for each clip, at the graph's rate. For a GPU, see badline/cuda.hpp.
  Features features(std::span<const float> padded, std::span<const std::int64_t> lengths,
                    std::span<const std::string> ids, const FeatureOptions& options = {}) const;
  /// Throws UsageError if the recipe has no `features`.
  const LogMel& log_mel() const;
  std::optional<SpecAugment> spec_augment() const;

  const Recipe& recipe() const { return recipe_; }
  const GraphOptions& options() const { return options_; }
  int sample_rate() const { return recipe_.sample_rate(); }

 private:
  Recipe recipe_;
  GraphOptions options_;
};

/// One step, at the audio's own rate. Its draws go by the samples, as a graph's go by the id.
Output apply(const Step& step, std::span<const float> audio, int sample_rate,
             GraphOptions options = {});

}  // namespace badline
