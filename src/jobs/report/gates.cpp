#include <algorithm>
#include <set>

#include "badline/report.hpp"
#include "base/fail.hpp"
#include "report/tables.hpp"

namespace badline {
namespace {

std::vector<std::string> condition_names(const Report& report) {
  std::vector<std::string> names;
  for (const Value& entry : report.data().at("conditions").list())
    names.push_back(entry.at("name").string());
  return names;
}

bool lacks_audio(const Report& report, const std::string& condition) {
  return std::ranges::any_of(report.data().at("failures").list(), [&](const Value& failure) {
    return failure.at("condition").string() == condition && failure.at("in").string() == "audio";
  });
}

void check_against_baseline(const Report& report, const Gates& gates,
                            std::vector<std::string>& tripped) {
  constexpr double rounding = 1e-12;
  const std::vector<std::string> names = {"the baseline", "this run"};
  const Comparison comparison = compare(std::vector{*gates.baseline, report}, names);
  for (const Value& condition : comparison.data.at("conditions").list()) {
    const std::string& name = condition.at("name").string();
    const Value& before = condition.at("reports").list()[0];
    const Value& now = condition.at("reports").list()[1];
    const std::string& verdict = now.at("verdict").string();
    if (verdict == "other audio") {
      if (lacks_audio(report, name)) continue;  // Its failed clips trip the gate.
      detail::fail(
          "the baseline heard other audio under '{}'. Give the same clips, conditions, seed and "
          "banks, with the same library versions, or make a new baseline",
          name);
    }
    const Value& rise = now.at("wer_change");
    if (verdict != "worse" && (rise.is_null() || rise.number() <= gates.max_rise + rounding))
      continue;
    tripped.push_back(fmt::format(
        "{}: WER is {}% against the baseline's {}% ({})", name, detail::percent(now.at("wer")),
        detail::percent(before.at("wer")),
        verdict == "worse"
            ? fmt::format("a significant rise, p = {:.2g}", now.at("p_value").number())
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
    check_against_baseline(report, gates, tripped);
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
