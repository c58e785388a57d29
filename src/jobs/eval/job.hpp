#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/evaluate.hpp"
#include "statistics/summary.hpp"

namespace badline::detail {

/// One clip under one condition.
struct Trial {
  std::size_t clip;
  std::size_t condition;
};

/// What came of a trial.
struct Outcome {
  std::string audio_hash;  ///< Of the degraded samples; empty if the clip could not be degraded.
  std::string trace = "[]";
  double duration_s = 0;
  std::string text;  ///< Empty after an error.
  std::optional<std::string> error;
  std::optional<double> recognition_s;

  bool has_audio() const { return !audio_hash.empty(); }
};

/// Who made the hypotheses.
struct RecognizerIdentity {
  std::string name;
  std::string fingerprint;  ///< Empty when the model is unknown.

  bool operator==(const RecognizerIdentity&) const = default;
};

/// An evaluation's inputs, checked in full before any work starts.
struct EvalJob {
  EvalJob(std::span<const Clip> input, std::span<const Condition> condition_set,
          const EvalOptions& given);

  /// Fills in what `outcome` says of the audio. A bad clip gives nothing, and sets its error.
  std::optional<Output> degrade(const Trial& trial, Outcome& outcome) const;
  /// The id of a trial's rendered file.
  std::string rendered_id(const Trial& trial) const;
  /// "'id' under 'condition'", for messages.
  std::string describe(const Trial& trial) const;
  /// Throws UsageError if writing `target` could replace the manifest or a bank's.
  void protect_manifests(const std::filesystem::path& target) const;

  const EvalOptions& options;
  std::span<const Clip> all_clips;
  std::span<const Clip> clips;  ///< This shard's.
  std::span<const Condition> conditions;
  std::vector<std::string> references;
  std::vector<Grouping> groupings;
  std::vector<Graph> graphs;
  std::optional<std::size_t> clean;  ///< The first condition that leaves the audio alone.
  std::vector<Trial> trials;
};

}  // namespace badline::detail
