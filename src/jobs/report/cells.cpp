#include "report/cells.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "badline/statistics.hpp"
#include "metrics/scorer.hpp"
#include "report/report_json.hpp"

namespace badline::detail {
namespace {

/// A row of the table before it is laid out: some of the clips, under some of the conditions.
struct TablePart {
  std::string group;  ///< Empty for all the clips.
  std::string name;
  std::vector<std::string> conditions;
};

/// One report's share of a part.
class PartScores {
 public:
  PartScores(const Report& report, const TablePart& part, const std::string& by)
      : report_(report), part_(part) {
    const Breakdown* breakdown = part.group.empty() ? nullptr : &breakdown_of(report, by);
    for (std::size_t i = 0; i < report.clips.size(); ++i) {
      if (breakdown) {
        const std::size_t field = breakdown - report.breakdowns.data();
        const ScoredGroup& own = breakdown->groups[report.clips[i].groups.at(field)];
        if (own.value != part.group) continue;
        group_ = &own;
      }
      clips.push_back(i);
    }
    if (breakdown && !group_)
      fail("{} has no clips of the {} '{}'", report.recognizer.name, by, part.group);
    for (const TrialFailure& failure : report.failures) {
      const std::size_t clip =
          std::ranges::lower_bound(report.clips, failure.id, {}, &ClipErrors::id) -
          report.clips.begin();
      if (std::ranges::count(part.conditions, failure.condition) == 0) continue;
      failed += std::ranges::binary_search(clips, clip);
    }
  }

  static const Breakdown& breakdown_of(const Report& report, const std::string& field) {
    const auto found = std::ranges::find(report.breakdowns, field, &Breakdown::field);
    if (found == report.breakdowns.end() || report.clips.empty() ||
        report.clips[0].groups.empty()) {
      fail("{} does not have its clips' {}. Score its hypotheses again, with that in {}",
           report.recognizer.name, field, option("by"));
    }
    return *found;
  }

  /// Each clip's, or none if the report does not keep them for this metric.
  std::vector<std::int64_t> errors(const std::string& metric) const {
    std::vector<std::int64_t> each(clips.size());
    for (const std::string& condition : part_.conditions) {
      const std::size_t column = column_of(report_, condition);
      for (std::size_t i = 0; i < clips.size(); ++i) {
        const ClipErrors& clip = report_.clips[clips[i]];
        if (metric != "wer" && !clip.other_errors.contains(metric)) return {};
        each[i] += metric == "wer" ? clip.word_errors[column].value_or(0)
                                   : clip.other_errors.at(metric)[column];
      }
    }
    return each;
  }

  /// Rates come from the clips' errors where some failed, because those are charged more here.
  double value(const std::string& metric) const {
    const std::vector<std::int64_t> each = errors(metric);
    const double charged = std::accumulate(each.begin(), each.end(), 0.0);
    if (metric == "wer") return rate_of(charged, words());
    if (failed > 0 && !each.empty() && metric == "cer") return charged / number("characters");
    if (failed > 0 && !each.empty() && metric == "cp_wer") return charged / words();
    if (failed > 0 && !each.empty() && metric == "cp_cer") return charged / number("characters");
    const std::size_t colon = metric.find(':');
    if (colon == metric.npos) return number(metric);
    const std::string mark = metric.substr(colon + 1);
    const Value* counts = figures().at("punctuation").find(mark == "comma" ? "," : mark);
    const Value* rate = counts ? counts->find(metric.substr(0, colon)) : nullptr;
    return rate && rate->is_number() ? rate->number() : NAN;
  }

  bool hears_as(const PartScores& other) const {
    return std::ranges::all_of(part_.conditions, [&](const std::string& name) {
      return report_.condition(name).audio_fingerprint ==
             other.report_.condition(name).audio_fingerprint;
    });
  }

  std::vector<std::size_t> clips;
  std::size_t failed = 0;

 private:
  /// Under the keys of report.json. WER needs none of them, so they are made when first asked for.
  const Value& figures() const {
    if (!figures_.is_null()) return figures_;
    Scores sum;
    for (const std::string& name : part_.conditions) {
      sum += group_ ? group_->conditions.at(column_of(report_, name)) : report_.condition(name);
    }
    const bool is_plain = !group_ && part_.conditions.size() == 1;
    figures_ = is_plain ? json_of(report_.condition(part_.conditions[0])) : json_of(sum);
    if (!is_plain) figures_["clips"] = sum.segments;
    figures_["failed"] = failed;
    return figures_;
  }

  double number(const std::string& key) const {
    const Value* found = figures().find(key);
    return found && found->is_number() ? found->number() : NAN;
  }

  double words() const {
    double sum = 0;
    for (const std::string& condition : part_.conditions) {
      const std::size_t column = column_of(report_, condition);
      for (const std::size_t i : clips)
        sum += report_.clips[i].word_errors[column] ? report_.clips[i].words : 0;
    }
    return sum;
  }

  const Report& report_;
  const TablePart& part_;
  const ScoredGroup* group_ = nullptr;
  mutable Value figures_;
};

/// The report that has significantly fewer errors than each other one. Since it must beat them all,
/// their number needs no correction; the number of `rows` does.
const PartScores* best_of(std::span<const PartScores> all, const std::string& metric,
                          std::size_t rows) {
  const auto beats = [&](const PartScores& own, const PartScores& other) {
    std::vector<std::int64_t> changes = other.errors(metric);
    const std::vector<std::int64_t> errors = own.errors(metric);
    if (errors.empty() || changes.empty() || !own.hears_as(other)) return false;
    for (std::size_t i = 0; i < errors.size(); ++i) changes[i] -= errors[i];
    return std::accumulate(changes.begin(), changes.end(), std::int64_t{0}) > 0 &&
           rows * paired_p_value(changes) <= 0.05;
  };
  for (const PartScores& own : all) {
    const auto beaten = std::ranges::count_if(
        all, [&](const PartScores& other) { return &other != &own && beats(own, other); });
    if (own.failed == 0 && beaten > 0 && beaten + 1 == std::ssize(all)) return &own;
  }
  return nullptr;
}

void check_metric(const std::string& metric) {
  for (const char* of_a_mark : {"precision:", "recall:", "f1:"}) {
    if (metric.starts_with(of_a_mark) && metric != of_a_mark) return;
  }
  std::vector<std::string> known = {"latency_median_s", "latency_p95_s", "f1:any"};
  const Value keys = json_of(ConditionReport());
  for (const auto& [key, value] : keys.map()) {
    const bool is_figure = value.is_number() || (value.is_null() && !key.ends_with("interval"));
    if (is_figure && key != "recipe" && key != "sweep") known.push_back(key);
  }
  if (std::ranges::count(known, metric) > 0) return;
  fail("there is no metric '{}'; {}", metric, suggest(metric, known));
}

}  // namespace

std::size_t column_of(const Report& report, const std::string& condition) {
  return std::ranges::find(report.conditions, condition, &ConditionReport::name) -
         report.conditions.begin();
}

std::vector<ComparedCell> cells_of(std::span<const Report> reports, const std::string& set,
                                   const std::vector<std::string>& conditions,
                                   const TableLayout& layout) {
  std::vector<std::string> metrics = layout.metrics;
  if (metrics.empty()) metrics.emplace_back("wer");
  std::ranges::for_each(metrics, check_metric);
  std::vector<std::string> known = conditions;
  known.emplace_back("pooled");
  std::vector<std::string> names = layout.conditions;
  if (names.empty()) names = conditions.size() > 1 ? known : conditions;
  std::vector<std::string> groups(1);
  if (!layout.by.empty()) {
    for (const ScoredGroup& group : PartScores::breakdown_of(reports[0], layout.by).groups) {
      groups.push_back(group.value);
    }
  }
  std::vector<TablePart> parts;
  for (const std::string& group : groups) {
    for (const std::string& name : names) {
      if (std::ranges::count(known, name) == 0) {
        fail("not every report has the condition '{}'; {}", name, suggest(name, known));
      }
      const bool is_pool = std::ranges::count(conditions, name) == 0;
      parts.push_back(
          {group, is_pool ? "(pooled)" : name, is_pool ? conditions : std::vector{name}});
    }
  }

  std::vector<ComparedCell> cells;
  for (const TablePart& part : parts) {
    std::vector<PartScores> all;
    for (const Report& report : reports) {
      all.emplace_back(report, part, layout.by);
      if (all.back().clips == all[0].clips) continue;
      fail("{} and {} give the {} '{}' to different clips", reports[0].recognizer.name,
           report.recognizer.name, layout.by, part.group);
    }
    const std::string group = part.group.empty() && !layout.by.empty() ? "(all)" : part.group;
    // As the verdicts are: by the conditions that could have been shown, and not those that are.
    const std::size_t rows = conditions.size() * (part.group.empty() ? 1 : groups.size() - 1);
    for (const std::string& metric : metrics) {
      const PartScores* const best = best_of(all, metric, rows);
      for (std::size_t i = 0; i < all.size(); ++i) {
        cells.push_back({set, group, part.name, reports[i].recognizer.name, metric,
                         all[i].value(metric), best == &all[i]});
      }
    }
  }
  return cells;
}

}  // namespace badline::detail
