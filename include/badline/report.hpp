#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/value.hpp"

namespace badline {

enum class TableFormat { text, markdown, latex, csv };

/// From "text", "markdown", "latex" or "csv". Throws UsageError.
TableFormat table_format_named(std::string_view name);

/// What an evaluation found: the contents of report.json, whose keys docs/evaluation.md lists.
class Report {
 public:
  static constexpr int version = 1;

  /// Throws UsageError unless `data` is a report of this version.
  explicit Report(Value data);
  /// From a report.json, or the folder that holds one.
  static Report load(const std::filesystem::path& path);

  const Value& data() const { return data_; }
  /// An entry of `conditions`. Throws UsageError, with the nearest name, if there is none.
  const Value& condition(std::string_view name) const;
  /// NaN if the condition has no scored words.
  double wer(std::string_view condition) const;
  double cer(std::string_view condition) const;
  /// Over all conditions, the clips that could not be read, which are in no rate, or on which the
  /// recognizer failed, which count as wholly deleted.
  std::size_t failed() const;

  /// What report.json holds. It leaves out the failures' paths and causes, which can be private.
  std::string to_json() const;
  std::string table(TableFormat format = TableFormat::text) const;

 private:
  Value data_;
};

/// Reports side by side, each with its paired change from the first.
struct Comparison {
  Value data;

  std::string table(TableFormat format = TableFormat::text) const;
};

/// Compares the conditions that all the reports have. `names` label them, and default to their
/// recognizers'. A verdict comes from `paired_p_value`, corrected for the number of conditions.
/// Throws UsageError unless they share their clips, references and normalizer.
Comparison compare(std::span<const Report> reports, std::span<const std::string> names = {});

struct Gates {
  /// The highest WER allowed under each condition named, as a fraction.
  std::map<std::string, double> max_wer;
  /// No condition may be "worse" than here, as `compare` judges it.
  std::optional<Report> baseline;
  /// Nor may its WER rise from the baseline's by more than this fraction, significant or not.
  double max_rise = 0.05;

  /// Throws UsageError if these gates could not be applied to a run of these conditions.
  void validate(const std::vector<std::string>& conditions) const;
};

/// Why each gate that tripped did so; empty if all pass. A failed clip trips its condition's gates.
/// Throws UsageError if the baseline heard other audio.
std::vector<std::string> check_gates(const Report& report, const Gates& gates);

}  // namespace badline
