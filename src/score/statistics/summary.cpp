#include "statistics/summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/fail.hpp"
#include "metrics/scorer.hpp"

namespace badline::detail {
namespace {

using ClipIndices = std::vector<std::size_t>;

/// The counts that go into one bootstrap, so that every rate sees the same resamples.
class RateSeries {
 public:
  RateSeries(const ScoreGrid& grid, const ClipIndices& clips) : grid_(grid), clips_(clips) {}

  /// Adds a word series and then a character series, summed over `conditions`; returns the first's
  /// place.
  std::size_t add_both(std::span<const std::size_t> conditions) {
    const std::size_t place = add(conditions, &Scores::word_edits, &Scores::words, {});
    add(conditions, &Scores::char_edits, &Scores::characters, {});
    return place;
  }

  /// Adds word series for two conditions, on the clips that both have.
  std::size_t add_pair(std::size_t first, std::size_t second) {
    const std::size_t place = add({&first, 1}, &Scores::word_edits, &Scores::words, second);
    add({&second, 1}, &Scores::word_edits, &Scores::words, first);
    return place;
  }

  Bootstrap resample(const BootstrapOptions& options) const {
    std::vector<std::string> speakers;
    for (const std::size_t clip : clips_) speakers.push_back(grid_.speakers[clip]);
    return bootstrap(counts_, speakers, options);
  }

 private:
  std::size_t add(std::span<const std::size_t> conditions, Edits Scores::*edits,
                  std::size_t Scores::*length, std::optional<std::size_t> partner) {
    ErrorCounts& counts = counts_.emplace_back();
    counts.errors.resize(clips_.size());
    counts.lengths.resize(clips_.size());
    for (const std::size_t condition : conditions) {
      for (std::size_t i = 0; i < clips_.size(); ++i) {
        const Scores* scores = grid_.scores[condition][clips_[i]];
        if (!scores || (partner && !grid_.scores[*partner][clips_[i]])) continue;
        counts.errors[i] += (scores->*edits).total();
        counts.lengths[i] += scores->*length;
      }
    }
    return counts_.size() - 1;
  }

  const ScoreGrid& grid_;
  const ClipIndices& clips_;
  std::vector<ErrorCounts> counts_;
};

void add_rates(Value& entry, const Resampled& wer, const Resampled& cer) {
  entry["wer"] = number_or_null(wer.value);
  entry["cer"] = number_or_null(cer.value);
  entry["wer_interval"] = ends_of(wer.interval(), true);
  entry["cer_interval"] = ends_of(cer.interval(), true);
}

Value totals_entry(std::string_view name, const Scores& total) {
  Value entry = total.to_value();
  entry.map().emplace(entry.map().begin(), "name", name);
  return entry;
}

Value summarize_clips(const ScoreGrid& grid, const ClipIndices& clips,
                      const BootstrapOptions& options) {
  std::vector<std::size_t> all(grid.conditions.size());
  std::iota(all.begin(), all.end(), 0);
  RateSeries series(grid, clips);
  for (const std::size_t& condition : all) series.add_both({&condition, 1});
  const std::size_t pooled = all.size() > 1 ? series.add_both(all) : 0;
  std::vector<std::pair<std::size_t, std::size_t>> changes;
  for (std::size_t condition = 0; grid.clean && condition < all.size(); ++condition) {
    changes.emplace_back(2 * condition, 2 * *grid.clean);
    const bool lacks_pairs = std::ranges::any_of(clips, [&](std::size_t clip) {
      return !grid.scores[condition][clip] != !grid.scores[*grid.clean][clip];
    });
    if (!grid.paired || !lacks_pairs) continue;
    const std::size_t place = series.add_pair(condition, *grid.clean);
    changes.back() = {place, place + 1};
  }
  const Bootstrap drawn = series.resample(options);

  Value::List entries;
  Scores everything;
  std::vector<Resampled> wers;
  std::vector<Resampled> cers;
  for (const std::size_t condition : all) {
    Scores total;
    for (const std::size_t clip : clips) {
      if (const Scores* scores = grid.scores[condition][clip]) total += *scores;
    }
    everything += total;
    Value& entry = entries.emplace_back(totals_entry(grid.conditions[condition], total));
    add_rates(entry, wers.emplace_back(drawn.rates[2 * condition]),
              cers.emplace_back(drawn.rates[2 * condition + 1]));
    if (!grid.clean || condition == *grid.clean) continue;
    const Resampled change =
        drawn.rates[changes[condition].first] - drawn.rates[changes[condition].second];
    entry["wer_change"] = number_or_null(change.value);
    entry["wer_change_interval"] = ends_of(change.interval(), false);
  }
  Value summary = Value::Map{{"conditions", std::move(entries)},
                             {"pooled", totals_entry("pooled", everything)},
                             {"macro", Value::Map{{"name", "macro"}}},
                             {"statistics", describe_bootstrap(drawn, options)}};
  add_rates(summary["pooled"], drawn.rates[pooled], drawn.rates[pooled + 1]);
  add_rates(summary["macro"], macro_average(wers), macro_average(cers));
  return summary;
}

/// The unweighted mean over the groups that have a rate, for each condition and then the pool.
Value::List macro_over_groups(const Value::List& groups, const std::vector<std::string>& names) {
  Value::List means;
  for (std::size_t column = 0; column <= names.size(); ++column) {
    const bool pool = column == names.size();
    Value& mean = means.emplace_back(Value::Map{{"name", pool ? "pooled" : names[column]}});
    for (const char* key : {"wer", "cer"}) {
      double sum = 0;
      double count = 0;
      for (const Value& group : groups) {
        const Value& rate =
            (pool ? group.at("pooled") : group.at("conditions").list()[column]).at(key);
        if (rate.is_null()) continue;
        sum += rate.number();
        ++count;
      }
      mean[key] = number_or_null(rate_of(sum, count));
    }
  }
  return means;
}

}  // namespace

Value ends_of(const Interval& interval, bool is_rate) {
  if (std::isnan(interval.low)) return {};
  return Value::List{is_rate ? std::max(interval.low, 0.0) : interval.low, interval.high};
}

Value describe_bootstrap(const Bootstrap& drawn, const BootstrapOptions& options) {
  return Value::Map{{"level", 0.95},
                    {"resamples", options.resamples},
                    {"unit", drawn.over_speakers ? "speaker" : "clip"},
                    {"units", drawn.units}};
}

std::vector<Grouping> group_by(const std::vector<std::string>& fields, std::size_t clips,
                               const std::function<Value(std::size_t)>& row_of) {
  std::vector<Grouping> groupings;
  if (fields.empty()) return groupings;
  for (const std::string& field : fields) groupings.push_back({field});
  std::set<std::string> seen;
  for (std::size_t clip = 0; clip < clips; ++clip) {
    const Value row = row_of(clip);
    for (const auto& entry : row.map()) seen.insert(entry.first);
    for (Grouping& grouping : groupings) {
      const Value* value = row.find(grouping.field);
      const std::string text = value && !value->is_null() ? value->to_text() : "";
      grouping.values.push_back(text.empty() ? "(none)" : text);
    }
  }
  for (const std::string& field : fields) {
    if (seen.contains(field)) continue;
    if (seen.empty()) fail("cannot break down by '{}': the rows have no named fields", field);
    fail("no row has a field '{}' to break down by; {}", field,
         suggest(field, {seen.begin(), seen.end()}));
  }
  return groupings;
}

Value summarize(const ScoreGrid& grid, std::span<const Grouping> groupings,
                const BootstrapOptions& options) {
  // By id, so that the order of the rows changes no resample.
  ClipIndices clips(grid.ids.size());
  std::iota(clips.begin(), clips.end(), 0);
  std::ranges::sort(clips, {}, [&](std::size_t clip) { return std::string_view(grid.ids[clip]); });
  Value summary = summarize_clips(grid, clips, options);

  Value::List breakdowns;
  for (const Grouping& grouping : groupings) {
    std::map<std::string_view, ClipIndices> members;
    for (const std::size_t clip : clips) members[grouping.values[clip]].push_back(clip);
    Value::List groups;
    for (const auto& [value, own] : members) {
      Value::Map& group = groups.emplace_back(summarize_clips(grid, own, options)).map();
      group.insert(group.begin(), {{"value", value}, {"clips", own.size()}});
    }
    Value::List macro = macro_over_groups(groups, grid.conditions);
    breakdowns.emplace_back(Value::Map{
        {"field", grouping.field}, {"groups", std::move(groups)}, {"macro", std::move(macro)}});
  }
  summary["breakdowns"] = std::move(breakdowns);
  return summary;
}

}  // namespace badline::detail
