#include "statistics/summary.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/fail.hpp"
#include "base/fields.hpp"
#include "metrics/scorer.hpp"

namespace badline::detail {
namespace {

using ClipIndices = std::vector<std::size_t>;

/// By id, so that the order of the rows changes no resample.
ClipIndices clips_by_id(const ScoreGrid& grid) {
  ClipIndices clips(grid.ids.size());
  std::iota(clips.begin(), clips.end(), 0);
  std::ranges::sort(clips, {}, [&](std::size_t clip) { return grid.ids[clip]; });
  return clips;
}

/// The counts that go into one bootstrap, so that every rate sees the same resamples.
struct RateSeries {
  /// Adds the word and then the character counts, summed over the conditions from `first` to
  /// `last`, on the clips that `partner` has too. Returns the words' place.
  std::size_t add(std::size_t first, std::size_t last, std::optional<std::size_t> partner = {}) {
    const std::size_t place = counts.size();
    const std::vector<std::uint32_t> zeros(clips.size());
    counts.resize(place + 2, {zeros, zeros});
    for (std::size_t condition = first; condition <= last; ++condition) {
      for (std::size_t i = 0; i < clips.size(); ++i) {
        const Scores* scores = grid.scores[condition][clips[i]];
        if (!scores || (partner && !grid.scores[*partner][clips[i]])) continue;
        counts[place].errors[i] += scores->word_errors();
        counts[place].lengths[i] += scores->words;
        counts[place + 1].errors[i] += scores->char_errors();
        counts[place + 1].lengths[i] += scores->characters;
      }
    }
    return place;
  }

  /// The places of a condition's words and the clean one's, on the clips that give its change.
  std::pair<std::size_t, std::size_t> add_change(std::size_t condition, std::size_t clean) {
    const bool lacks_pairs = std::ranges::any_of(clips, [&](std::size_t clip) {
      return !grid.scores[condition][clip] != !grid.scores[clean][clip];
    });
    if (!grid.paired || !lacks_pairs) return {2 * condition, 2 * clean};
    return {add(condition, condition, clean), add(clean, clean, condition)};
  }

  const ScoreGrid& grid;
  const ClipIndices& clips;
  std::vector<ErrorCounts> counts;
};

void set_intervals(auto& entry, const Resampled& wer, const Resampled& cer) {
  entry.wer_interval = bounds_of(wer, 0);
  entry.cer_interval = bounds_of(cer, 0);
}

Summary<> summarize_clips(const ScoreGrid& grid, const ClipIndices& clips,
                          const BootstrapOptions& options) {
  const std::size_t count = grid.conditions.size();
  RateSeries series{grid, clips};
  for (std::size_t i = 0; i < count; ++i) series.add(i, i);
  const std::size_t pooled = count > 1 ? series.add(0, count - 1) : 0;
  std::vector<std::pair<std::size_t, std::size_t>> changes(count);
  for (std::size_t i = 0; grid.clean && i < count; ++i)
    changes[i] = series.add_change(i, *grid.clean);
  std::vector<std::string> speakers(clips.size());
  for (std::size_t i = 0; i < clips.size(); ++i) speakers[i] = grid.speakers[clips[i]];
  const Bootstrap drawn = bootstrap(series.counts, speakers, options);

  Summary<> summary{.pooled = {{}, "pooled"}, .statistics = resampling_of(drawn, options)};
  std::vector<Resampled> wers;
  std::vector<Resampled> cers;
  for (std::size_t i = 0; i < count; ++i) {
    ConditionScores& entry =
        summary.conditions.emplace_back(ConditionScores{{}, grid.conditions[i]});
    for (const std::size_t clip : clips) {
      if (const Scores* scores = grid.scores[i][clip]) entry += *scores;
    }
    summary.pooled += entry;
    set_intervals(entry, wers.emplace_back(drawn.rates[2 * i]),
                  cers.emplace_back(drawn.rates[2 * i + 1]));
    if (!grid.clean || i == *grid.clean) continue;
    const Resampled change = drawn.rates[changes[i].first] - drawn.rates[changes[i].second];
    entry.wer_change = change.value;
    entry.wer_change_interval = bounds_of(change);
  }
  set_intervals(summary.pooled, drawn.rates[pooled], drawn.rates[pooled + 1]);
  const Resampled wer = macro_average(wers);
  const Resampled cer = macro_average(cers);
  summary.macro = {{"macro", wer.value, cer.value}, bounds_of(wer, 0), bounds_of(cer, 0)};
  return summary;
}

/// Over the groups that have words under a condition, or past the last of those, in the pool.
MeanRates mean_over_groups(std::span<const ScoredGroup> groups, const ScoreGrid& grid,
                           std::size_t condition) {
  const bool pool = condition == grid.conditions.size();
  double wers = 0;
  double cers = 0;
  double count = 0;
  for (const ScoredGroup& group : groups) {
    const Scores& scores = pool ? group.pooled : group.conditions[condition];
    if (scores.words == 0) continue;
    wers += scores.wer();
    cers += scores.cer();
    ++count;
  }
  return {pool ? "pooled" : grid.conditions[condition], rate_of(wers, count), rate_of(cers, count)};
}

}  // namespace

Bounds bounds_of(const Resampled& figure, double floor) {
  const Interval interval = figure.interval();
  if (std::isnan(interval.low)) return {};
  return std::array{std::max(interval.low, floor), interval.high};
}

Resampling resampling_of(const Bootstrap& drawn, const BootstrapOptions& options) {
  return {options.resamples, drawn.over_speakers ? "speaker" : "clip", drawn.units};
}

Summary<> summarize(const ScoreGrid& grid, const BootstrapOptions& options) {
  return summarize_clips(grid, clips_by_id(grid), options);
}

Groupings::Groupings(const std::vector<std::string>& fields) : columns_(fields.size()) {
  for (std::size_t i = 0; i < fields.size(); ++i) columns_[i].field = fields[i];
}

void Groupings::add(const Value& row) {
  for (Column& column : columns_) {
    const Value* value = find_field(row, column.field);
    const std::string text = value && !value->is_null() ? value->to_text() : "";
    column.values.push_back(text.empty() ? "(none)" : text);
    column.found |= value != nullptr;
    if (column.found) continue;
    for (const auto& entry : row.map()) other_fields_.insert(entry.first);
  }
}

void Groupings::require_fields() const {
  const auto missing = std::ranges::find(columns_, false, &Column::found);
  if (missing == columns_.end()) return;
  const std::string& field = missing->field;
  if (other_fields_.empty())
    fail("cannot break down by '{}': the rows have no named fields", field);
  fail("no row has a field '{}' to break down by; {}", field,
       suggest(field, {other_fields_.begin(), other_fields_.end()}));
}

std::vector<Breakdown> Groupings::break_down(const ScoreGrid& grid, const BootstrapOptions& options,
                                             std::size_t first) const {
  std::vector<Breakdown> breakdowns;
  for (const Column& column : columns_) {
    std::map<std::string, ClipIndices> members;
    for (const std::size_t clip : clips_by_id(grid))
      members[column.values[first + clip]].push_back(clip);
    Breakdown& breakdown = breakdowns.emplace_back(Breakdown{column.field});
    for (const auto& [value, clips] : members) {
      breakdown.groups.push_back({summarize_clips(grid, clips, options), value, clips.size()});
    }
    for (std::size_t condition = 0; condition <= grid.conditions.size(); ++condition) {
      breakdown.macro.push_back(mean_over_groups(breakdown.groups, grid, condition));
    }
  }
  return breakdowns;
}

}  // namespace badline::detail
