#include <algorithm>
#include <map>
#include <set>

#include "badline/report.hpp"
#include "base/fail.hpp"
#include "eval/summary.hpp"
#include "score/scorer.hpp"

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
  }

  /// On the clips that `partner` has scored too.
  ErrorCounts counts(const std::string& condition, const ComparedReport& partner) const {
    const std::size_t own_column = columns.at(condition);
    const std::size_t other_column = partner.columns.at(condition);
    ErrorCounts counts;
    auto other = partner.clips.begin();
    for (const auto& [id, clip] : clips) {
      const Value& errors = clip->at("word_errors").list()[own_column];
      const Value& others = other++->second->at("word_errors").list()[other_column];
      const bool paired = !errors.is_null() && !others.is_null();
      counts.errors.push_back(paired ? errors.integer() : 0);
      counts.lengths.push_back(paired ? clip->at("words").integer() : 0);
    }
    return counts;
  }

  const Report& report;
  std::string name;
  std::map<std::string_view, const Value*> clips;
  std::map<std::string, std::size_t> columns;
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

std::string_view verdict_on(const Interval& change) {
  if (change.low > 0) return "worse";
  if (change.high < 0) return "better";
  return change.low <= 0 ? "no clear change" : "too few clips";
}

std::vector<ComparedReport> labelled(std::span<const Report> reports,
                                     std::span<const std::string> names) {
  if (reports.size() < 2) fail("a comparison needs at least two reports");
  if (!names.empty() && names.size() != reports.size()) {
    fail("there are {} reports and {} names", reports.size(), names.size());
  }
  std::vector<ComparedReport> compared;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    std::string name =
        names.empty() ? reports[i].data().at("recognizer").at("name").string() : names[i];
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
    for (std::size_t i = 1; i < all.size(); ++i) {
      counts.push_back(all[i].counts(condition, all[0]));
      counts.push_back(all[0].counts(condition, all[i]));
    }
  }
  std::vector<std::string> speakers;
  for (const auto& clip : all[0].clips) speakers.push_back(clip.second->at("speaker").string());
  const BootstrapOptions options{
      static_cast<std::size_t>(reports[0].data().at("statistics").at("resamples").integer())};
  const Bootstrap drawn = bootstrap(counts, speakers, options);

  Value::List conditions;
  const Resampled* pair = drawn.rates.data();
  for (const std::string& condition : shared) {
    Value::List entries;
    for (const ComparedReport& each : all) {
      Value& entry = entries.emplace_back(Value::Map{{"name", each.name}});
      for (const char* key : {"wer", "wer_interval", "cer", "failed"}) {
        entry[key] = each.report.condition(condition).at(key);
      }
      if (&each == all.data()) continue;
      const Interval change = (pair[0] - pair[1]).interval();
      pair += 2;
      entry["wer_change"] = detail::number_or_null(change.value);
      entry["wer_change_interval"] = detail::ends_of(change, false);
      entry["verdict"] = verdict_on(change);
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
