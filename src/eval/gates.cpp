#include <algorithm>
#include <set>

#include "badline/report.hpp"
#include "base/fail.hpp"
#include "eval/report/tables.hpp"

namespace badline {
namespace {

std::vector<std::string> condition_names(const Report& report) {
  std::vector<std::string> names;
  for (const Value& entry : report.data().at("conditions").list())
    names.push_back(entry.at("name").string());
  return names;
}

/// Other audio alone is no fault: a new seed or codec library gives the same condition.
bool is_another_condition(const Value& a, const Value& b) {
  return a.at("audio_fingerprint") != b.at("audio_fingerprint") &&
         a.at("recipe").at("steps") != b.at("recipe").at("steps");
}

void check_against_baseline(const Report& report, const Report& baseline,
                            std::vector<std::string>& tripped) {
  const std::vector<std::string> names = {"the baseline", "this run"};
  const Comparison comparison = compare(std::vector{baseline, report}, names);
  for (const Value& condition : comparison.data.at("conditions").list()) {
    const std::string& name = condition.at("name").string();
    if (is_another_condition(report.condition(name), baseline.condition(name))) {
      tripped.push_back(name + ": the baseline has other steps under this name; make a new one");
      continue;
    }
    const Value& before = condition.at("reports").list()[0];
    const Value& now = condition.at("reports").list()[1];
    const Value& change = now.at("wer_change");
    const Value& ends = now.at("wer_change_interval");
    // With no interval nothing can be called chance, so any rise counts.
    if (ends.is_null() ? !change.is_null() && change.number() <= 0 : ends.list()[0].number() <= 0)
      continue;
    tripped.push_back(fmt::format(
        "{}: WER is {}% against the baseline's {}% ({})", name, detail::percent(now.at("wer")),
        detail::percent(before.at("wer")),
        ends.is_null()
            ? "too few clips for an interval"
            : fmt::format("95% interval of the rise: {} to {} points",
                          detail::percent(ends.list()[0]), detail::percent(ends.list()[1]))));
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
  if (!baseline) return;
  for (const std::string& name : condition_names(*baseline)) {
    if (std::ranges::count(conditions, name) > 0) continue;
    detail::fail("the baseline has the condition '{}', which this run lacks", name);
  }
}

std::vector<std::string> check_gates(const Report& report, const Gates& gates) {
  gates.validate(condition_names(report));
  const std::string& shard = report.data().at("data").at("shard").string();
  if (shard != "0/1" && (gates.baseline || !gates.max_wer.empty())) {
    detail::fail("gates need the whole report, and this is shard {}; merge the shards first",
                 shard);
  }
  std::vector<std::string> tripped;
  std::set<std::string> gated;
  for (const auto& [name, limit] : gates.max_wer) {
    gated.insert(name);
    if (report.wer(name) <= limit) continue;
    const Value& wer = report.condition(name).at("wer");
    tripped.push_back(wer.is_null() ? name + ": no words were scored"
                                    : fmt::format("{}: WER is {}%, above the limit of {}%", name,
                                                  detail::percent(wer), detail::percent(limit)));
  }
  if (gates.baseline) {
    check_against_baseline(report, *gates.baseline, tripped);
    for (const std::string& name : condition_names(*gates.baseline)) gated.insert(name);
  }
  for (const std::string& name : gated) {
    const Value& entry = report.condition(name);
    if (entry.at("failed").integer() == 0) continue;
    tripped.push_back(fmt::format("{}: {} of {} clips failed", name, entry.at("failed").integer(),
                                  entry.at("clips").integer()));
  }
  return tripped;
}

}  // namespace badline
