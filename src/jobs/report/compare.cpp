#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "badline/report.hpp"
#include "base/fail.hpp"
#include "report/shareable.hpp"
#include "statistics/summary.hpp"

namespace badline {
namespace {
using detail::fail;

std::size_t column_of(const Report& report, const std::string& condition) {
  return std::ranges::find(report.conditions, condition, &ConditionReport::name) -
         report.conditions.begin();
}

/// Throws UsageError unless `b` has all of `a`'s clips, and was scored alike.
void require_comparable(const Report& a, const Report& b) {
  const std::string& a_name = a.recognizer.name;
  const std::string& b_name = b.recognizer.name;
  for (const auto& [option, value] : a.normalizer.map()) {
    if (value == b.normalizer.at(option)) continue;
    fail("{} and {} were normalized differently: they differ in '{}'", a_name, b_name, option);
  }
  for (const ClipErrors& clip : a.clips) {
    const auto other = std::ranges::equal_range(b.clips, clip.id, {}, &ClipErrors::id);
    if (other.empty()) fail("the clip '{}' is in {} and not in {}", clip.id, a_name, b_name);
    if (other.size() > 1) fail("the clip '{}' is in {} twice", clip.id, b_name);
    if (clip.reference_hash != other.front().reference_hash) {
      fail("the clip '{}' has different references in {} and {}", clip.id, a_name, b_name);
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
      if (const std::size_t at = column_of(other, failure.condition); at < other.conditions.size())
        worst = std::max(worst, theirs.word_errors[at].value_or(0));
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
}

}  // namespace

Comparison compare(std::span<const Report> reports, std::span<const std::string> names) {
  if (reports.size() < 2) fail("a comparison needs at least two reports");
  if (!names.empty() && names.size() != reports.size()) {
    fail("there are {} reports and {} names", reports.size(), names.size());
  }
  Comparison comparison;
  std::vector<Report> all;  // Each under its label, with its clips in order of id.
  for (std::size_t i = 0; i < reports.size(); ++i) {
    std::string name =
        detail::shareable_name(names.empty() ? reports[i].recognizer.name : names[i]);
    if (std::ranges::count(comparison.reports, name) > 0) name += fmt::format(" ({})", i + 1);
    all.emplace_back(reports[i]).recognizer.name = comparison.reports.emplace_back(name);
    std::ranges::sort(all[i].clips, {}, &ClipErrors::id);
    if (i == 0) continue;
    require_comparable(all[0], all[i]);
    require_comparable(all[i], all[0]);
  }
  for (Report& each : all) charge_failures(each, all);
  add_shared_conditions(all, comparison);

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
  return comparison;
}

}  // namespace badline
