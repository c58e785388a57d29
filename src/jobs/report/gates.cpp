#include "report/gates.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numbers>

#include "base/fail.hpp"
#include "report/html.hpp"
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

GateResult limit_gate(const std::string& name, double wer, double limit) {
  const bool passed = wer <= limit;
  return {"max_wer",
          name,
          passed ? "passed" : "tripped",
          std::isnan(wer) ? "no words were scored"
                          : fmt::format("WER is {}%, {} the limit of {}%", detail::percent(wer),
                                        passed ? "within" : "above", detail::percent(limit)),
          wer,
          limit};
}

void add_baseline_gates(const Report& report, const Gates& gates,
                        std::vector<GateResult>& results) {
  constexpr double rounding = 1e-12;
  const std::vector<std::string> names = {"the baseline", "this run"};
  Comparison comparison;
  try {
    if (!gates.baseline->counted_tags.has_value() && report.counted_tags == false) {
      detail::fail(
          "the baseline is of an older run, which counted any tags such as [noise] as errors, and "
          "only its hypotheses can show that it had none. Keep its hypotheses.jsonl beside it, or "
          "make a new baseline");
    }
    comparison = compare(std::vector{*gates.baseline, report}, names);
  } catch (const UsageError& error) {
    results.push_back({"baseline", "*", "refused", error.what(), NAN, NAN});
  }
  for (const ComparedCondition& condition : comparison.conditions) {
    const ComparedScores& now = condition.reports[1];
    if (now.verdict == "other audio") {
      const auto is_unread = [&](const TrialFailure& failure) {
        return failure.condition == condition.name && failure.in == "audio";
      };
      if (std::ranges::any_of(report.failures, is_unread)) continue;  // Those trip the gate.
      results.push_back(
          {"baseline", condition.name, "refused",
           fmt::format(
               "the baseline heard other audio under '{}'. Give the same clips, conditions, "
               "seed and banks, with the same library versions, or make a new baseline",
               condition.name),
           now.wer, NAN});
      continue;
    }
    const double words = words_under(report, condition.name);
    const double max_rise = gates.max_rise.value_or(default_max_rise(
        (now.wer + condition.reports[0].wer) * words, words, comparison.conditions.size()));
    GateResult result{"baseline", condition.name, "tripped", "", now.wer, max_rise};
    if (now.verdict == "worse") {
      result.reason = fmt::format("a significant rise, p = {:.2g}", now.p_value);
    } else if (now.wer_change > max_rise + rounding) {
      result.reason = fmt::format("a rise of more than {} points", detail::percent(max_rise));
    } else {
      result.verdict = "passed";
      result.reason = fmt::format("no significant rise, nor one of more than {} points",
                                  detail::percent(max_rise));
    }
    result.reason =
        fmt::format("WER is {}% against the baseline's {}% ({})", detail::percent(now.wer),
                    detail::percent(condition.reports[0].wer), result.reason);
    results.push_back(std::move(result));
  }
}

GateResult failure_gate(const ConditionReport& entry) {
  return {"failed",
          entry.name,
          entry.failed == 0 ? "passed" : "tripped",
          fmt::format("{} of {} clips failed", entry.failed, entry.clips),
          entry.wer(),
          0};
}

std::string xml_escaped(std::string_view text) {
  return detail::html_escaped(detail::on_one_line(text));
}

}  // namespace

void Gates::validate(const std::vector<std::string>& conditions) const {
  std::vector<std::string> known = conditions;
  known.insert(known.end(), {"pooled", "*"});
  for (const auto& [name, limit] : max_wer) {
    if (std::ranges::count(known, name) == 0) {
      detail::fail("there is no condition '{}' to gate; {}", name, detail::suggest(name, known));
    }
    if (!(limit >= 0 && limit <= 1)) {
      detail::fail("the limit for '{}' is {}; give a fraction from 0 to 1, such as 0.15", name,
                   limit);
    }
  }
  if (max_rise && !(max_rise >= 0 && max_rise <= 1)) {
    detail::fail("max_rise is {}; give a fraction from 0 to 1, such as 0.02", *max_rise);
  }
  if (max_rise && !baseline) {
    detail::fail("{} needs a {} to rise from", detail::option("max_rise"),
                 detail::option("baseline", "--baseline"));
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

std::vector<GateResult> apply_gates(const Report& report, const Gates& gates) {
  std::vector<std::string> names(report.conditions.size());
  std::ranges::transform(report.conditions, names.begin(), &ConditionReport::name);
  gates.validate(names);
  if (report.data.shard != "0/1" && !gates.empty()) {
    detail::fail("gates need the whole report, and this is shard {}; merge the shards first",
                 report.data.shard);
  }
  std::vector<GateResult> results;
  const auto& limits = gates.max_wer;
  const auto limit_of = [&](const std::string& name) {
    return limits.find(limits.contains(name) ? name : "*");
  };
  for (const ConditionReport& entry : report.conditions) {
    const auto limit = limit_of(entry.name);
    if (limit != limits.end())
      results.push_back(limit_gate(entry.name, entry.wer(), limit->second));
  }
  const bool gates_pool = limits.contains("pooled") && std::ranges::count(names, "pooled") == 0;
  if (gates_pool) results.push_back(limit_gate("pooled", report.pooled.wer(), limits.at("pooled")));
  if (gates.baseline) add_baseline_gates(report, gates, results);
  for (const ConditionReport& entry : report.conditions) {
    if (gates.baseline || gates_pool || limit_of(entry.name) != limits.end()) {
      results.push_back(failure_gate(entry));
    }
  }
  return results;
}

std::vector<std::string> detail::tripped_gates(std::span<const GateResult> results) {
  std::vector<std::string> tripped;
  for (const GateResult& result : results) {
    if (result.verdict == "refused") throw UsageError(result.reason);
    if (result.verdict != "passed") tripped.push_back(result.condition + ": " + result.reason);
  }
  return tripped;
}

std::vector<std::string> check_gates(const Report& report, const Gates& gates) {
  return detail::tripped_gates(apply_gates(report, gates));
}

void detail::discard_junit(const std::filesystem::path& file) {
  std::error_code error;
  if (file.extension() != ".xml" || !is_regular_file(file, error)) return;
  std::string start(std::size_t{1} << 16, ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  if (start.find("<testcase classname=\"badline.") == start.npos) return;
  std::filesystem::remove(file, error);
  if (error) fail<IoError>("cannot replace {}: {}", file.string(), error.message());
}

std::string Report::junit() const {
  std::vector<GateResult> results = gates;
  std::erase_if(results, [](const GateResult& result) { return result.gate == "failed"; });
  std::ranges::transform(conditions, std::back_inserter(results), failure_gate);
  std::string cases;
  for (const GateResult& result : results) {
    const char* const tag = result.verdict == "passed"    ? "system-out"
                            : result.verdict == "tripped" ? "failure"
                                                          : "error";
    const std::string reason = xml_escaped(result.reason);
    cases += fmt::format(
        "    <testcase classname=\"badline.{0}\" name=\"{1}\"><{2}{3}>{4}</{2}></testcase>\n",
        xml_escaped(result.gate), xml_escaped(result.condition), tag,
        result.verdict == "passed" ? "" : " message=\"" + reason + '"', reason);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n"
      "</testsuites>\n",
      xml_escaped(recognizer.name), results.size(),
      std::ranges::count(results, "tripped", &GateResult::verdict),
      std::ranges::count(results, "refused", &GateResult::verdict), cases);
}

}  // namespace badline
