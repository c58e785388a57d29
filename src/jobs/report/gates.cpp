#include <algorithm>
#include <cmath>
#include <numbers>

#include "badline/report.hpp"
#include "base/fail.hpp"
#include "report/tables.hpp"

namespace badline {
namespace {

/// The default limit on a rise in WER. It is 5 points, unless two equally good models would differ
/// by more than that under any of the conditions in one table of 40. The paired test has the other
/// half of one in 20.
double default_max_rise(double errors_of_both, double words, std::size_t conditions) {
  constexpr double least = 0.05;
  constexpr double level = 0.025;
  // Errors come in runs, and so their number varies more than that of independent events.
  constexpr double dispersion = 1.5;
  double deviations = 0;
  while (conditions * std::erfc(deviations / std::numbers::sqrt2) / 2 > level) deviations += 0.01;
  return std::max(least, deviations * std::sqrt(dispersion * errors_of_both) / words);
}

double words_under(const Report& report, const std::string& condition) {
  const std::size_t column = &report.condition(condition) - report.conditions.data();
  double words = 0;
  for (const ClipErrors& clip : report.clips) words += clip.word_errors[column] ? clip.words : 0;
  return words;
}

void check_against_baseline(const Report& report, const Gates& gates,
                            std::vector<std::string>& tripped) {
  constexpr double rounding = 1e-12;
  const std::vector<std::string> names = {"the baseline", "this run"};
  const Comparison comparison = compare(std::vector{*gates.baseline, report}, names);
  for (const ComparedCondition& condition : comparison.conditions) {
    const ComparedScores& now = condition.reports[1];
    if (now.verdict == "other audio") {
      const auto is_unread = [&](const TrialFailure& failure) {
        return failure.condition == condition.name && failure.in == "audio";
      };
      if (std::ranges::any_of(report.failures, is_unread)) continue;  // Those trip the gate.
      detail::fail(
          "the baseline heard other audio under '{}'. Give the same clips, conditions, seed and "
          "banks, with the same library versions, or make a new baseline",
          condition.name);
    }
    const double words = words_under(report, condition.name);
    const double max_rise = gates.max_rise.value_or(default_max_rise(
        (now.wer + condition.reports[0].wer) * words, words, comparison.conditions.size()));
    if (now.verdict != "worse" && !(now.wer_change > max_rise + rounding)) continue;
    tripped.push_back(
        fmt::format("{}: WER is {}% against the baseline's {}% ({})", condition.name,
                    detail::percent(now.wer), detail::percent(condition.reports[0].wer),
                    now.verdict == "worse"
                        ? fmt::format("a significant rise, p = {:.2g}", now.p_value)
                        : fmt::format("a rise of more than {} points", detail::percent(max_rise))));
  }
}

}  // namespace

void Gates::validate(const std::vector<std::string>& conditions) const {
  for (const auto& [name, limit] : max_wer) {
    if (std::ranges::count(conditions, name) == 0) {
      detail::fail("there is no condition '{}' to gate; {}", name,
                   detail::suggest(name, conditions));
    }
    if (!(limit >= 0 && limit <= 1)) {
      detail::fail("the limit for '{}' is {}; give a fraction from 0 to 1, such as 0.15", name,
                   limit);
    }
  }
  if (max_rise && !(max_rise >= 0 && max_rise <= 1)) {
    detail::fail("max_rise is {}; give a fraction from 0 to 1, such as 0.02", *max_rise);
  }
  if (!baseline) return;
  if (baseline->failed() > 0) {
    const TrialFailure& first = baseline->failures[0];
    detail::fail(
        "the baseline has {} failed clips, such as '{}' under '{}', and any model would pass on "
        "those. Run it again, which tries them again",
        baseline->failed(), first.id, first.condition);
  }
  for (const ConditionReport& entry : baseline->conditions) {
    if (std::ranges::count(conditions, entry.name) > 0) continue;
    detail::fail("the baseline has the condition '{}', which this run lacks", entry.name);
  }
}

std::vector<std::string> check_gates(const Report& report, const Gates& gates) {
  std::vector<std::string> names(report.conditions.size());
  std::ranges::transform(report.conditions, names.begin(), &ConditionReport::name);
  gates.validate(names);
  if (report.data.shard != "0/1" && (gates.baseline || !gates.max_wer.empty())) {
    detail::fail("gates need the whole report, and this is shard {}; merge the shards first",
                 report.data.shard);
  }
  std::vector<std::string> tripped;
  for (const auto& [name, limit] : gates.max_wer) {
    const double wer = report.wer(name);
    if (wer <= limit) continue;
    tripped.push_back(std::isnan(wer) ? name + ": no words were scored"
                                      : fmt::format("{}: WER is {}%, above the limit of {}%", name,
                                                    detail::percent(wer), detail::percent(limit)));
  }
  if (gates.baseline) check_against_baseline(report, gates, tripped);
  for (const ConditionReport& entry : report.conditions) {
    const bool gated = gates.baseline || gates.max_wer.contains(entry.name);
    if (!gated || entry.failed == 0) continue;
    tripped.push_back(
        fmt::format("{}: {} of {} clips failed", entry.name, entry.failed, entry.clips));
  }
  return tripped;
}

}  // namespace badline
