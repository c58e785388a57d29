#pragma once

#include <array>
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

enum class TableFormat { text, markdown, latex, csv, html };

/// From "text", "markdown", "latex", "csv" or "html". Throws UsageError.
TableFormat table_format_named(std::string_view name);

/// Who made the hypotheses.
struct RecognizerIdentity {
  std::string name;
  std::string fingerprint;                      ///< Empty when the model is unknown.
  std::map<std::string, std::string> versions;  ///< Of its libraries.

  bool operator==(const RecognizerIdentity& other) const {
    return name == other.name && fingerprint == other.fingerprint;
  }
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
  /// Of the wait for a clip's transcript, where it was timed.
  std::optional<double> latency_median_s;
  std::optional<double> latency_p95_s;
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
  /// The same for each other rate that the test set has, such as "cer".
  std::map<std::string, std::vector<std::size_t>> other_errors;
  std::vector<std::size_t> groups;  ///< Its group's place in each breakdown.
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

/// One check of one condition.
struct GateResult {
  std::string gate;  ///< "max_wer", "baseline", or "failed" for clips that failed.
  std::string condition;
  std::string verdict;  ///< "passed", "tripped", or "refused" for a baseline of other audio.
  std::string reason;
  double wer = 0;
  double limit = 0;  ///< On WER, on its rise from the baseline's, or on the clips that failed.
};

/// How a run compares with the report that it repeats.
struct Repetition {
  bool same_audio = true;
  std::vector<std::string> other_audio;  ///< The conditions whose audio differs.
  std::vector<std::string> differences;  ///< In clips, references, recipes, banks and libraries.
};

/// Where WER reaches a target along one sweep.
struct BreakingPoint {
  std::string name;
  std::string parameter;
  /// "found"; "never" if WER stays below the target over the range; "always" if it is never below.
  std::string outcome;
  std::optional<double> value;
  /// 95%, the lower end first. Where it reaches an end of the range, it may go on past it.
  Bounds interval;
  double target_wer = 0;
  std::array<double, 2> range{};
  /// False if WER both rose and fell significantly over the values that were heard. There may then
  /// be other crossings.
  bool monotonic = true;
  std::vector<std::string> conditions;  ///< The report's that were heard for it, one for each pass.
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
  std::vector<GateResult> gates;
  std::optional<Repetition> like;
  std::vector<BreakingPoint> breaking_points;
  /// Not stored. Whether tags such as [noise] were taken for words, as the first rules for text
  /// did. It is unknown for such a run unless `load` finds all its hypotheses beside the report.
  std::optional<bool> counted_tags = false;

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
  /// The gates, and whether any clip failed, as the JUnit XML that CI systems read.
  std::string junit() const;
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

/// What a table of reports shows, and where. Its dimensions are "set", "group", "condition",
/// "model" and "metric". One that is not named goes where it is usual: the last two across, the
/// others down.
struct TableLayout {
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  /// Keys of a condition in report.json, such as "cer", or for a punctuation mark "precision:.",
  /// "recall:comma" or "f1:any". By default, "wer".
  std::vector<std::string> metrics;
  std::vector<std::string> conditions;  ///< By default all that the reports share, and "pooled".
  std::string by;                       ///< A field that the reports were broken down by.
  /// For each test set in its order. Reports of several sets need "set" in `rows` or `columns`.
  std::vector<std::string> set_names;

  bool operator==(const TableLayout&) const = default;
};

struct ComparedCell {
  std::string set;
  std::string group;
  std::string condition;
  std::string model;
  std::string metric;
  double value = 0;
  bool best = false;  ///< Better than each other model here, by the paired test.
};

/// WER under one condition, for a chart.
struct CurvePoint {
  std::string series;
  std::string condition;
  Value sweep;  ///< Null for the clean condition.
  double wer = 0;
  Bounds wer_interval;
};

/// Reports side by side. `conditions` has each one's paired change from the first, if all are of
/// one test set.
struct Comparison {
  std::vector<std::string> reports;
  std::vector<ComparedCondition> conditions;
  Resampling statistics;
  std::vector<std::string> notes;
  TableLayout layout;
  std::vector<ComparedCell> cells;
  std::vector<CurvePoint> curves;

  static Comparison from_value(const Value& json);
  Value to_value() const;
  /// The cells, and under the default layout the changes too. As HTML, a page with the curves.
  std::string table(TableFormat format = TableFormat::text) const;
};

/// Compares the conditions that all the reports have. `names` label them, and default to their
/// recognizers'. A verdict comes from `paired_p_value`, corrected for the number of conditions.
/// Throws UsageError unless they share their clips, references and normalizer.
Comparison compare(std::span<const Report> reports, std::span<const std::string> names = {},
                   const TableLayout& layout = {});

struct Gates {
  /// The highest WER allowed under each condition named, as a fraction. "pooled" is all conditions
  /// together, and "*" each one that is not named.
  std::map<std::string, double> max_wer;
  /// No condition may be "worse" than here, as `compare` judges it. It may have no failed clips.
  std::optional<Report> baseline;
  /// Nor may its WER rise from the baseline's by more than this fraction, significant or not.
  /// Unless it is given, it is 0.05, or on a small test set what chance alone can do.
  std::optional<double> max_rise;

  bool empty() const { return max_wer.empty() && !baseline; }
  /// Throws UsageError if these gates could not be applied to a run of these conditions.
  void validate(const std::vector<std::string>& conditions) const;
};

/// Every gate's verdict. A condition that is gated has a gate on its failed clips too.
std::vector<GateResult> apply_gates(const Report& report, const Gates& gates);

/// Why each gate that tripped did so; empty if all pass. A failed clip trips its condition's gates.
/// Throws UsageError if the baseline heard other audio.
std::vector<std::string> check_gates(const Report& report, const Gates& gates);

}  // namespace badline
