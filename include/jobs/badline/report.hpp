#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/manifest.hpp"
#include "badline/summary.hpp"

namespace badline {

enum class TableFormat { text, markdown, latex, csv };

/// From "text", "markdown", "latex" or "csv". Throws UsageError.
TableFormat table_format_named(std::string_view name);

/// Who made the hypotheses.
struct RecognizerIdentity {
  std::string name;
  std::string fingerprint;  ///< Empty when the model is unknown.

  bool operator==(const RecognizerIdentity&) const = default;
};

/// A condition's scores, how the recognizer fared, and how the audio was made.
struct ConditionReport : ConditionScores {
  std::size_t clips = 0;
  std::size_t failed = 0;
  std::size_t empty = 0;
  double duration_s = 0;
  double real_time_factor = 0;
  Value recipe;
  Value sweep;  ///< As in Condition.
  std::string audio_fingerprint;
};

struct TrialFailure : ClipFailure {
  std::string condition;
  std::string in;  ///< "audio" or "recognizer".
};

/// What `compare` pairs reports by.
struct ClipErrors {
  std::string id;
  std::string speaker;
  std::string reference_hash;
  std::size_t words = 0;
  std::vector<std::optional<std::size_t>> word_errors;  ///< Under each condition that it had.
};

struct TestSetRecord {
  std::string manifest;
  std::string shard = "0/1";
  std::size_t clips = 0;
  std::string audio_fingerprint;
  std::string text_fingerprint;
};

struct BankRecord {
  std::string source;
  std::size_t clips = 0;
  std::string fingerprint;
};

/// What an evaluation found. The members are the keys of report.json: see docs/evaluation.md.
struct Report : Summary<ConditionReport> {
  static constexpr int version = 1;

  RecognizerIdentity recognizer;
  std::vector<Breakdown> breakdowns;
  std::optional<std::string> clean;  ///< The condition that changes are from.
  std::vector<TrialFailure> failures;
  std::uint64_t seed = 0;
  std::uint64_t epoch = 0;
  bool assign = false;
  Value normalizer = Value::Map();
  TestSetRecord data;
  std::vector<std::pair<std::string, BankRecord>> banks;
  Value versions;
  std::vector<ClipErrors> clips;

  /// Throws UsageError unless `json` is a report of this version.
  static Report from_value(const Value& json);
  /// From a report.json, or the folder that holds one.
  static Report load(const std::filesystem::path& path);

  /// Throws UsageError, with the nearest name, if there is none.
  const ConditionReport& condition(std::string_view name) const;
  /// NaN if the condition has no scored words.
  double wer(std::string_view name) const { return condition(name).wer(); }
  double cer(std::string_view name) const { return condition(name).cer(); }
  /// Over all conditions, the clips that could not be read, which are in no rate, or on which the
  /// recognizer failed, which count as wholly deleted.
  std::size_t failed() const { return failures.size(); }

  Value to_value() const;
  /// What report.json holds. It leaves out the failures' paths and causes, which can be private.
  std::string to_json() const;
  std::string table(TableFormat format = TableFormat::text) const;
};

/// One report under one condition. All but the first have a change from that, and a verdict.
struct ComparedScores : MeanRates {
  Bounds wer_interval;
  std::size_t failed = 0;
  std::optional<double> wer_change;
  Bounds wer_change_interval;
  double p_value = 1;
  /// "worse", "better", "no clear change", "too few clips", "other audio", or "failed clips"
  /// where the one that would win has some.
  std::string verdict;
};

struct ComparedCondition {
  std::string name;
  std::vector<ComparedScores> reports;
};

/// Reports side by side, each with its paired change from the first.
struct Comparison {
  std::vector<std::string> reports;
  std::vector<ComparedCondition> conditions;
  Resampling statistics;
  std::vector<std::string> notes;

  static Comparison from_value(const Value& json);
  Value to_value() const;
  std::string table(TableFormat format = TableFormat::text) const;
};

/// Compares the conditions that all the reports have. `names` label them, and default to their
/// recognizers'. A verdict comes from `paired_p_value`, corrected for the number of conditions.
/// Throws UsageError unless they share their clips, references and normalizer.
Comparison compare(std::span<const Report> reports, std::span<const std::string> names = {});

struct Gates {
  /// The highest WER allowed under each condition named, as a fraction.
  std::map<std::string, double> max_wer;
  /// No condition may be "worse" than here, as `compare` judges it. It may have no failed clips.
  std::optional<Report> baseline;
  /// Nor may its WER rise from the baseline's by more than this fraction, significant or not.
  /// Unless it is given, it is 0.05, or on a small test set what chance alone can do.
  std::optional<double> max_rise;

  /// Throws UsageError if these gates could not be applied to a run of these conditions.
  void validate(const std::vector<std::string>& conditions) const;
};

/// Why each gate that tripped did so; empty if all pass. A failed clip trips its condition's gates.
/// Throws UsageError if the baseline heard other audio.
std::vector<std::string> check_gates(const Report& report, const Gates& gates);

}  // namespace badline
