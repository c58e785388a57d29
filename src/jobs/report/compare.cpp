#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "badline/report.hpp"
#include "base/fail.hpp"
#include "metrics/scorer.hpp"
#include "report/shareable.hpp"
#include "statistics/summary.hpp"

namespace badline {
namespace {
using detail::fail;

/// A report, with its clips in order of id.
struct ComparedReport {
  ComparedReport(const Report& whole, std::string label) : report(whole), name(std::move(label)) {
    for (const Value& clip : report.data().at("clips").list())
      clips[clip.at("id").string()] = &clip;
    for (const Value& entry : report.data().at("conditions").list()) {
      columns.emplace(entry.at("name").string(), columns.size());
    }
    for (const Value& failure : report.data().at("failures").list()) {
      if (failure.at("in").string() != "recognizer") continue;
      unanswered.emplace(failure.at("condition").string(), failure.at("id").string());
    }
  }

  /// A clip's errors and words, unless it was not heard. Reports of 0.1.0 have no count where the
  /// recognizer failed, and no words if it always did.
  std::optional<std::pair<std::int64_t, std::int64_t>> scored(std::string_view id,
                                                              const std::string& condition,
                                                              const ComparedReport& other) const {
    const std::int64_t words =
        std::max(clips.at(id)->at("words").integer(), other.clips.at(id)->at("words").integer());
    const Value& errors = clips.at(id)->at("word_errors").list()[columns.at(condition)];
    if (!errors.is_null()) return std::pair(errors.integer(), words);
    if (unanswered.contains({condition, id})) return std::pair(words, words);
    return std::nullopt;
  }

  /// On the clips that `partner` has scored too.
  ErrorCounts counts(const std::string& condition, const ComparedReport& partner) const {
    ErrorCounts counts;
    for (const auto& clip : clips) {
      const auto own = scored(clip.first, condition, partner);
      const bool paired = own && partner.scored(clip.first, condition, *this);
      counts.errors.push_back(paired ? own->first : 0);
      counts.lengths.push_back(paired ? own->second : 0);
    }
    return counts;
  }

  const Report& report;
  std::string name;
  std::map<std::string_view, const Value*> clips;
  std::map<std::string, std::size_t> columns;
  std::set<std::pair<std::string_view, std::string_view>> unanswered;
};

void require_comparable(const ComparedReport& a, const ComparedReport& b) {
  for (const auto& [option, value] : a.report.data().at("normalizer").map()) {
    if (value == b.report.data().at("normalizer").at(option)) continue;
    fail("{} and {} were normalized differently: they differ in '{}'", a.name, b.name, option);
  }
  for (const auto& [id, clip] : a.clips) {
    const auto other = b.clips.find(id);
    if (other == b.clips.end()) fail("the clip '{}' is in {} and not in {}", id, a.name, b.name);
    if (clip->at("reference_hash") != other->second->at("reference_hash")) {
      fail("the clip '{}' has different references in {} and {}", id, a.name, b.name);
    }
  }
}

/// Corrected for the number of conditions, by Bonferroni's rule.
double corrected_p_value(const ErrorCounts& now, const ErrorCounts& before,
                         std::size_t conditions) {
  std::vector<std::int64_t> changes(now.errors.begin(), now.errors.end());
  for (std::size_t i = 0; i < changes.size(); ++i) changes[i] -= before.errors[i];
  return std::min(1.0, conditions * paired_p_value(changes));
}

std::string_view verdict_on(const ErrorCounts& now, double change, double p_value,
                            std::size_t conditions) {
  constexpr double level = 0.05;
  if (p_value <= level) return change > 0 ? "worse" : "better";
  // The least p-value that these clips could give, which is with all of them worse.
  const int clips = std::ssize(now.lengths) - std::ranges::count(now.lengths, 0);
  return std::ldexp(2.0 * conditions, -clips) <= level ? "no clear change" : "too few clips";
}

std::vector<ComparedReport> labelled(std::span<const Report> reports,
                                     std::span<const std::string> names) {
  if (reports.size() < 2) fail("a comparison needs at least two reports");
  if (!names.empty() && names.size() != reports.size()) {
    fail("there are {} reports and {} names", reports.size(), names.size());
  }
  std::vector<ComparedReport> compared;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    std::string name = names.empty() ? reports[i].data().at("recognizer").at("name").string()
                                     : detail::shareable_name(names[i]);
    if (std::ranges::count(compared, name, &ComparedReport::name) > 0)
      name += fmt::format(" ({})", i + 1);
    compared.emplace_back(reports[i], std::move(name));
    if (i == 0) continue;
    require_comparable(compared[0], compared[i]);
    require_comparable(compared[i], compared[0]);
  }
  return compared;
}

/// The conditions that all have, in the first's order. What a reader should know goes in `notes`.
std::vector<std::string> shared_conditions(const std::vector<ComparedReport>& all,
                                           Value::List& notes) {
  std::vector<std::string> shared;
  std::vector<std::string> other_audio;
  std::set<std::string> unshared;
  for (const ComparedReport& each : all) {
    for (const auto& column : each.columns) unshared.insert(column.first);
  }
  for (const Value& entry : all[0].report.data().at("conditions").list()) {
    const std::string& name = entry.at("name").string();
    if (!std::ranges::all_of(all, [&](const auto& each) { return each.columns.contains(name); }))
      continue;
    shared.push_back(name);
    unshared.erase(name);
    const bool same_audio = std::ranges::all_of(all, [&](const auto& each) {
      return each.report.condition(name).at("audio_fingerprint") == entry.at("audio_fingerprint");
    });
    if (!same_audio) other_audio.push_back(name);
  }
  if (shared.empty()) fail("the reports have no condition in common");
  if (!other_audio.empty())
    notes.emplace_back("The audio differs under: " + detail::join(other_audio) + ".");
  if (!unshared.empty()) {
    notes.emplace_back("Not in every report: " + detail::join({unshared.begin(), unshared.end()}) +
                       ".");
  }
  return shared;
}

}  // namespace

Comparison compare(std::span<const Report> reports, std::span<const std::string> names) {
  const std::vector<ComparedReport> all = labelled(reports, names);
  Value::List notes;
  const std::vector<std::string> shared = shared_conditions(all, notes);
  std::vector<ErrorCounts> counts;
  for (const std::string& condition : shared) {
    for (const ComparedReport& each : all) {
      counts.push_back(each.counts(condition, each));
      counts.push_back(each.counts(condition, all[0]));
      counts.push_back(all[0].counts(condition, each));
    }
  }
  std::vector<std::string> speakers;
  for (const auto& clip : all[0].clips) speakers.push_back(clip.second->at("speaker").string());
  const BootstrapOptions options{
      static_cast<std::size_t>(reports[0].data().at("statistics").at("resamples").integer())};
  const Bootstrap drawn = bootstrap(counts, speakers, options);

  Value::List conditions;
  std::size_t next = 0;
  for (const std::string& condition : shared) {
    Value::List entries;
    for (const ComparedReport& each : all) {
      const std::size_t own = next++;
      const std::size_t now = next++;
      const std::size_t before = next++;
      const Value& scores = each.report.condition(condition);
      Value& entry = entries.emplace_back(
          Value::Map{{"name", each.name},
                     {"wer", detail::number_or_null(drawn.rates[own].value)},
                     {"wer_interval", detail::ends_of(drawn.rates[own].interval(), true)},
                     {"cer", scores.at("cer")},
                     {"failed", scores.at("failed")}});
      if (&each == all.data()) continue;
      const Interval change = (drawn.rates[now] - drawn.rates[before]).interval();
      const double p_value = corrected_p_value(counts[now], counts[before], shared.size());
      const bool same_audio = scores.at("audio_fingerprint") ==
                              all[0].report.condition(condition).at("audio_fingerprint");
      entry["wer_change"] = detail::number_or_null(change.value);
      entry["wer_change_interval"] = detail::ends_of(change, false);
      entry["p_value"] = p_value;
      entry["verdict"] = same_audio ? verdict_on(counts[now], change.value, p_value, shared.size())
                                    : "other audio";
    }
    conditions.emplace_back(Value::Map{{"name", condition}, {"reports", std::move(entries)}});
  }
  Value::List labels;
  for (const ComparedReport& each : all) labels.emplace_back(each.name);
  return {Value::Map{{"reports", std::move(labels)},
                     {"conditions", std::move(conditions)},
                     {"statistics", detail::describe_bootstrap(drawn, options)},
                     {"notes", std::move(notes)}}};
}

}  // namespace badline
