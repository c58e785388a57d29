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

/// What came of a trial: a row of hypotheses.jsonl.
struct Hypothesis {
  std::string id;
  std::string condition;
  std::string text;                      ///< The reference.
  std::optional<std::string> pred_text;  ///< None after an error.
  std::optional<std::string> error;
  std::optional<std::string> speaker;
  double duration_s = 0;
  std::optional<double> recognition_s;
  std::optional<double> latency_s;
  RecognizerIdentity recognizer;
  std::string audio_hash;  ///< Of the degraded samples; empty if the clip could not be degraded.
  std::string trace = "[]";

  /// What is scored. A failure is all deletions.
  std::string_view heard() const { return pred_text ? *pred_text : std::string_view(); }

  void take_answer_of(const Hypothesis& other) {
    pred_text = other.pred_text;
    error = other.error;
    recognition_s = other.recognition_s;
    latency_s = other.latency_s;
  }
};

/// An evaluation's inputs, checked in full before any work starts.
struct EvalJob {
  EvalJob(std::span<const Clip> input, std::span<const Condition> condition_set,
          const EvalOptions& given);

  /// Starts `row` with what is known of the clip and its audio. A bad clip gives nothing, and sets
  /// the error.
  std::optional<Output> degrade(const Trial& trial, Hypothesis& row) const;
  /// The id of a trial's rendered file.
  std::string rendered_id(const Trial& trial) const;

  const EvalOptions& options;
  std::span<const Clip> all_clips;
  std::span<const Clip> clips;  ///< This shard's.
  std::span<const Condition> conditions;
  Groupings groupings;  ///< Of all the clips, because one shard may lack a field.
  std::vector<Graph> graphs;
  std::optional<std::size_t> clean;  ///< The first condition that leaves the audio alone.
  std::vector<Trial> trials;
};

/// A baseline, or a report to repeat. Throws UsageError if a run in `output` would replace it.
Report load_earlier_report(const std::filesystem::path& path, const std::filesystem::path& output);

}  // namespace badline::detail
