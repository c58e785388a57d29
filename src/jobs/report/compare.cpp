#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "badline/report.hpp"
#include "base/fail.hpp"
#include "report/cells.hpp"
#include "report/html.hpp"
#include "report/shareable.hpp"
#include "statistics/summary.hpp"

namespace badline {
namespace {
using detail::column_of;
using detail::fail;

/// Throws UsageError unless `b` has all of `a`'s clips, and was scored alike.
void require_comparable(const Report& a, const Report& b) {
  const std::string& a_name = a.recognizer.name;
  const std::string& b_name = b.recognizer.name;
  // A report from before an option was made has it off.
  const auto setting = [](const Report& report, std::string_view option) {
    const Value* value = report.normalizer.find(option);
    return value ? *value : Value(false);
  };
  // Versions of the default rules are comparable if they make the same of every reference.
  const bool rules_differ = setting(a, "rules_version") != setting(b, "rules_version");
  if (rules_differ && (a.counted_tags == true || b.counted_tags == true)) {
    fail("the older run of {} counted tags such as [noise] as errors; score it again with {}",
         a.counted_tags == true ? a_name : b_name,
         detail::option("evaluate_hypotheses", "eval --hypotheses"));
  }
  const bool rewrites_numbers =
      setting(a, "whisper_english") == Value(true) || setting(a, "spell_numbers") == Value(true);
  const bool a_has_more = a.normalizer.map().size() > b.normalizer.map().size();
  for (const auto& entry : (a_has_more ? a : b).normalizer.map()) {
    const std::string& option = entry.first;
    if (setting(a, option) == setting(b, option) ||
        (option == "rules_version" && !rewrites_numbers))
      continue;
    fail("{} and {} were normalized differently: they differ in '{}'", a_name, b_name, option);
  }
  for (const ClipErrors& clip : a.clips) {
    const std::span other(std::ranges::lower_bound(b.clips, clip.id, {}, &ClipErrors::id),
                          std::ranges::upper_bound(b.clips, clip.id, {}, &ClipErrors::id));
    if (other.empty()) fail("the clip '{}' is in {} and not in {}", clip.id, a_name, b_name);
    if (other.size() > 1) fail("the clip '{}' is in {} twice", clip.id, b_name);
    if (clip.reference_hash != other.front().reference_hash) {
      fail("the clip '{}' has different references in {} and {}{}", clip.id, a_name, b_name,
           rules_differ ? ", whose rules for text differ; score the older run again with " +
                              detail::option("evaluate_hypotheses", "eval --hypotheses")
                        : "");
    }
  }
}

/// A failed clip counts as deleted, or as the worst that any report did on it if that is more.
/// Reports of 0.1.0 have no count there, and no words if the recognizer always failed.
void charge_failures(Report& report, std::span<const Report> all) {
  for (const TrialFailure& failure : report.failures) {
    const auto clip = std::ranges::lower_bound(report.clips, failure.id, {}, &ClipErrors::id);
    const std::size_t column = column_of(report, failure.condition);
    if (failure.in != "recognizer" || clip == report.clips.end() ||
        column == report.conditions.size())
      continue;
    std::size_t worst = 0;
    for (const Report& other : all) {
      const ClipErrors& theirs = other.clips[clip - report.clips.begin()];
      clip->words = std::max(clip->words, theirs.words);
      const std::size_t at = column_of(other, failure.condition);
      if (at == other.conditions.size()) continue;
      worst = std::max(worst, theirs.word_errors[at].value_or(0));
      for (auto& [metric, errors] : clip->other_errors) {
        const auto found = theirs.other_errors.find(metric);
        if (found != theirs.other_errors.end())
          errors[column] = std::max(errors[column], found->second[at]);
      }
    }
    clip->word_errors[column] = std::max(clip->words, worst);
  }
}

/// On the clips that `partner` has scored too.
ErrorCounts counts_of(const Report& report, const std::string& condition, const Report& partner) {
  const std::size_t own_column = column_of(report, condition);
  const std::size_t other_column = column_of(partner, condition);
  ErrorCounts counts;
  for (std::size_t i = 0; i < report.clips.size(); ++i) {
    const std::optional<std::size_t>& errors = report.clips[i].word_errors[own_column];
    const bool paired = errors && partner.clips[i].word_errors[other_column];
    counts.errors.push_back(paired ? *errors : 0);
    counts.lengths.push_back(paired ? report.clips[i].words : 0);
  }
  return counts;
}

/// Tests the change, with Bonferroni's correction for the number of conditions.
void judge(ComparedScores& entry, const ErrorCounts& now, const ErrorCounts& before,
           std::size_t conditions) {
  constexpr double level = 0.05;
  std::vector<std::int64_t> changes(now.errors.begin(), now.errors.end());
  for (std::size_t i = 0; i < changes.size(); ++i) changes[i] -= before.errors[i];
  entry.p_value = std::min(1.0, conditions * paired_p_value(changes));
  // The least p-value that these clips could give, which is with all of them worse.
  const int clips = std::ssize(now.lengths) - std::ranges::count(now.lengths, 0);
  entry.verdict =
      std::ldexp(2.0 * conditions, -clips) <= level ? "no clear change" : "too few clips";
  if (entry.p_value <= level) entry.verdict = entry.wer_change > 0 ? "worse" : "better";
}

bool hear_alike(const Report& a, const Report& b, const std::string& condition) {
  return a.condition(condition).audio_fingerprint == b.condition(condition).audio_fingerprint;
}

/// Lists the conditions that all have, in the first's order, with what a reader should know.
void add_shared_conditions(const std::vector<Report>& all, Comparison& comparison) {
  std::vector<std::string> other_audio;
  std::set<std::string> unshared;
  for (const Report& each : all) {
    for (const ConditionReport& entry : each.conditions) unshared.insert(entry.name);
  }
  for (const ConditionReport& entry : all[0].conditions) {
    const auto lacks_it = [&](const Report& each) {
      return column_of(each, entry.name) == each.conditions.size();
    };
    const auto hears_it = [&](const Report& each) { return hear_alike(each, all[0], entry.name); };
    if (std::ranges::any_of(all, lacks_it)) continue;
    comparison.conditions.push_back({entry.name});
    unshared.erase(entry.name);
    if (!std::ranges::all_of(all, hears_it)) other_audio.push_back(entry.name);
  }
  if (comparison.conditions.empty()) fail("the reports have no condition in common");
  if (!other_audio.empty())
    comparison.notes.push_back("The audio differs under: " + detail::join(other_audio) + ".");
  if (!unshared.empty()) {
    comparison.notes.push_back(
        "Not in every report: " + detail::join({unshared.begin(), unshared.end()}) + ".");
  }
  for (const Report& each : all) {
    if (!each.counted_tags.has_value()) {
      comparison.notes.push_back(
          each.recognizer.name +
          " is of an older run, and may count tags such as [noise] as errors.");
    }
    if (each.failed() == 0) continue;
    comparison.notes.push_back(
        fmt::format("{} has {} failed clips.", each.recognizer.name, each.failed()));
  }
}

void add_changes(const std::vector<Report>& all, Comparison& comparison) {
  const Report& first = all[0];
  std::vector<std::string> speakers(first.clips.size());
  std::ranges::transform(first.clips, speakers.begin(), &ClipErrors::speaker);
  // For each entry of the table: its own clips, those that it shares with the first, and the
  // first's.
  std::vector<ErrorCounts> counts;
  for (const auto& [name, entries] : comparison.conditions) {
    for (const Report& each : all) {
      counts.insert(counts.end(), {counts_of(each, name, each), counts_of(each, name, first),
                                   counts_of(first, name, each)});
    }
  }
  const BootstrapOptions options{.resamples = first.statistics.resamples, .threads = 1};
  const Bootstrap drawn = bootstrap(counts, speakers, options);
  comparison.statistics = detail::resampling_of(drawn, options);
  std::size_t next = 0;
  for (auto& [name, entries] : comparison.conditions) {
    for (const Report& each : all) {
      const std::size_t own = std::exchange(next, next + 3);
      entries.push_back({{each.recognizer.name, drawn.rates[own].value, each.cer(name)},
                         detail::bounds_of(drawn.rates[own], 0),
                         each.condition(name).failed});
      if (&each == &first) continue;
      ComparedScores& entry = entries.back();
      const Resampled change = drawn.rates[own + 1] - drawn.rates[own + 2];
      entry.wer_change = change.value;
      entry.wer_change_interval = detail::bounds_of(change);
      judge(entry, counts[own + 1], counts[own + 2], comparison.conditions.size());
      // What a model would have said where it failed is not known, so it cannot win.
      if ((entry.verdict == "better" && entry.failed > 0) ||
          (entry.verdict == "worse" && entries[0].failed > 0)) {
        entry.verdict = "failed clips";
      }
      if (!hear_alike(each, first, name)) entry.verdict = "other audio";
    }
  }
}

/// Reports that share their clips, which are in order of id. Each is under its label.
struct TestSet {
  std::string name;
  std::vector<Report> reports;
};

/// Two microphones give two test sets with one text. Two seeds, or two kinds of file, give one.
bool share_a_test_set(const Report& a, const Report& b) {
  if (a.data.text_fingerprint != b.data.text_fingerprint) return false;
  return a.data.audio_fingerprint == b.data.audio_fingerprint ||
         std::ranges::any_of(a.conditions, [&](const ConditionReport& entry) {
           return column_of(b, entry.name) < b.conditions.size() && hear_alike(a, b, entry.name);
         });
}

std::vector<TestSet> test_sets(std::span<const Report> reports, std::span<const std::string> names,
                               const TableLayout& layout) {
  const bool may_differ =
      std::ranges::count(layout.rows, "set") + std::ranges::count(layout.columns, "set") > 0;
  std::vector<TestSet> sets;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    Report report = reports[i];
    std::ranges::sort(report.clips, {}, &ClipErrors::id);
    auto set = std::ranges::find_if(sets, [&](const TestSet& other) {
      return !may_differ || share_a_test_set(other.reports[0], report);
    });
    if (set == sets.end()) {
      std::string name = std::filesystem::path(report.data.manifest).stem();
      if (may_differ && (name.empty() || std::ranges::count(sets, name, &TestSet::name) > 0)) {
        name += fmt::format(" ({})", sets.size() + 1);
      }
      set = sets.insert(set, {name});
    }
    std::string& name = report.recognizer.name;
    name = detail::shareable_name(names.empty() ? name : names[i]);
    const auto is_taken = [&](const Report& other) { return other.recognizer.name == name; };
    if (std::ranges::any_of(set->reports, is_taken))
      name += fmt::format(" ({})", set->reports.size() + 1);
    if (!set->reports.empty()) {
      require_comparable(set->reports[0], report);
      require_comparable(report, set->reports[0]);
    }
    set->reports.push_back(std::move(report));
  }
  if (layout.set_names.empty()) return sets;
  if (std::set(layout.set_names.begin(), layout.set_names.end()).size() != sets.size() ||
      layout.set_names.size() != sets.size()) {
    fail("there are {} test sets; give each a name of its own", sets.size());
  }
  for (std::size_t i = 0; i < sets.size(); ++i) sets[i].name = layout.set_names[i];
  return sets;
}

}  // namespace

Comparison compare(std::span<const Report> reports, std::span<const std::string> names,
                   const TableLayout& layout) {
  if (reports.size() < (layout == TableLayout() ? 2 : 1))
    fail("a comparison needs at least two reports");
  if (!names.empty() && names.size() != reports.size()) {
    fail("there are {} reports and {} names", reports.size(), names.size());
  }
  detail::check_layout(layout);
  std::vector<TestSet> sets = test_sets(reports, names, layout);
  Comparison whole{.layout = layout};
  for (auto& [set, all] : sets) {
    for (Report& each : all) charge_failures(each, all);
    Comparison own;
    add_shared_conditions(all, own);
    std::vector<std::string> conditions(own.conditions.size());
    std::ranges::transform(own.conditions, conditions.begin(), &ComparedCondition::name);
    std::ranges::move(detail::cells_of(all, set, conditions, layout),
                      std::back_inserter(whole.cells));
    const std::string lead = sets.size() > 1 ? set + ": " : "";
    for (const std::string& note : own.notes) whole.notes.push_back(lead + note);
    for (const Report& each : all) {
      const std::string& name = each.recognizer.name;
      if (std::ranges::count(whole.reports, name) == 0) whole.reports.push_back(name);
      std::ranges::move(detail::curve_points(each, lead + name), std::back_inserter(whole.curves));
    }
    if (sets.size() > 1) continue;
    whole.conditions = std::move(own.conditions);
    add_changes(all, whole);
  }
  return whole;
}

}  // namespace badline
