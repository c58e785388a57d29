#include <algorithm>
#include <cmath>

#include "badline/report.hpp"
#include "base/fail.hpp"
#include "report/tables.hpp"

namespace badline {
namespace {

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
    if (now.verdict != "worse" && !(now.wer_change > gates.max_rise + rounding)) continue;
    tripped.push_back(fmt::format(
        "{}: WER is {}% against the baseline's {}% ({})", condition.name, detail::percent(now.wer),
        detail::percent(condition.reports[0].wer),
        now.verdict == "worse"
            ? fmt::format("a significant rise, p = {:.2g}", now.p_value)
            : fmt::format("a rise of more than {} points", detail::percent(gates.max_rise))));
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
  if (!(max_rise >= 0 && max_rise <= 1)) {
    detail::fail("max_rise is {}; give a fraction from 0 to 1, such as 0.02", max_rise);
  }
  if (!baseline) return;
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
