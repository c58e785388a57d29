#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "eval/run_trials.hpp"
#include "eval/score_and_save.hpp"
#include "eval/sweep_range.hpp"
#include "metrics/scorer.hpp"
#include "recognizers/transcribe.hpp"

namespace badline {
namespace detail {
namespace {

/// One pass over the clips.
struct Pass {
  ErrorCounts counts;
  Resampled wer;  ///< Every pass has the same resamples, so any two are paired.
};

/// Runs conditions one at a time in one folder, and then reports on them all.
class Passes {
 public:
  Passes(const EvalJob& whole, Recognizer& recognizer)
      : options_(whole.options),
        clips_(whole.clips),
        recognizer_(recognizer),
        info_(checked_info(recognizer)),
        journal_(whole, identity_of(info_)) {
    for (const Clip& clip : clips_) by_id_.push_back(&clip);
    std::ranges::sort(by_id_, {}, &Clip::id);
  }

  Pass run(const Condition& condition) {
    const EvalJob job(clips_, {&condition, 1}, options_);
    std::vector<Hypothesis>& rows = rows_[condition.name];
    rows = run_trials(job, recognizer_, info_, journal_);
    if (std::ranges::all_of(rows, [](const Hypothesis& row) { return row.error.has_value(); })) {
      fail<Error>("every clip failed under '{}'. The first cause: {}", condition.name,
                  rows[0].error.value_or(""));
    }
    const std::vector<Scores> scores = score_each(
        rows.size(), [&](std::size_t i) { return TextPair(rows[i].text, rows[i].heard()); },
        {options_.normalizer, options_.threads});
    Pass pass;
    std::vector<std::string> speakers;
    for (const Clip* clip : by_id_) {
      const std::size_t i = clip - clips_.data();
      const bool was_read = !rows[i].audio_hash.empty();
      pass.counts.errors.push_back(was_read ? scores[i].word_errors() : 0);
      pass.counts.lengths.push_back(was_read ? scores[i].words : 0);
      speakers.push_back(clip->speaker);
    }
    const BootstrapOptions resampling{.resamples = options_.resamples, .threads = options_.threads};
    pass.wer = bootstrap({&pass.counts, 1}, speakers, resampling).rates[0];
    if (std::isnan(pass.wer.value)) fail("the clips' references have no words");
    return pass;
  }

  Report report(const std::vector<Condition>& heard, std::vector<BreakingPoint> points) {
    std::vector<Hypothesis> all;
    for (const Condition& condition : heard) {
      const std::vector<Hypothesis>& rows = rows_.at(condition.name);
      all.insert(all.end(), rows.begin(), rows.end());
    }
    return score_and_save(EvalJob(clips_, heard, options_), identity_of(info_), all, journal_,
                          std::move(points));
  }

 private:
  const EvalOptions& options_;
  std::span<const Clip> clips_;
  std::vector<const Clip*> by_id_;
  Recognizer& recognizer_;
  RecognizerInfo info_;
  Journal journal_;
  std::map<std::string, std::vector<Hypothesis>> rows_;
};

/// Bisects one range. Five passes leave two of its fifty steps, and the sixth goes where it is
/// needed most: to the far end if there was no crossing, to an open side of the interval, or
/// between the two.
class CrossingSearch {
 public:
  /// A clean pass makes the target `multiple` times its rate, and otherwise that is the target.
  CrossingSearch(const SweepRange& range, Passes& passes, double multiple, const Pass* clean)
      : range_(range), passes_(passes), multiple_(multiple), clean_(clean) {}

  BreakingPoint run(std::vector<Condition>& heard) {
    BreakingPoint point{.name = range_.name,
                        .parameter = range_.parameter,
                        .target_wer = multiple_ * (clean_ ? clean_->wer.value : 1),
                        .range = ordered(range_.value_at(0), range_.value_at(last()))};
    if (bracket()) {
      spend_last_pass();
      point.outcome = "found";
      point.value = crossing();
      point.interval = interval(*point.value);
    } else {
      point.outcome = is_broken(0) ? "always" : "never";
    }
    point.monotonic = is_monotonic();
    for (const auto& entry : heard_) {
      point.conditions.push_back(heard.emplace_back(range_.points[entry.first]).name);
    }
    return point;
  }

 private:
  static constexpr std::size_t budget = 6;

  static std::array<double, 2> ordered(double a, double b) {
    return {std::min(a, b), std::max(a, b)};
  }
  int last() const { return static_cast<int>(range_.points.size()) - 1; }

  /// WER less the target, with its interval.
  Interval excess(int place) {
    if (!heard_.contains(place)) heard_.emplace(place, passes_.run(range_.points[place]));
    Resampled excess = heard_.at(place).wer;
    excess.value -= multiple_ * (clean_ ? clean_->wer.value : 1);
    for (std::size_t i = 0; i < excess.draws.size(); ++i) {
      excess.draws[i] -= multiple_ * (clean_ ? clean_->wer.draws[i] : 1);
    }
    constexpr double rounding = 1e-12;
    excess.value += rounding;
    return excess.interval();
  }
  bool is_broken(int place) { return excess(place).value >= 0; }

  void halve() {
    // Towards an end that has not been heard, so that five passes reach it.
    const int middle = (sound_ + broken_ + (broken_ > last() && sound_ >= 0)) / 2;
    (is_broken(middle) ? broken_ : sound_) = middle;
  }

  /// Whether WER crosses the target.
  bool bracket() {
    const auto narrow = [&] {
      const auto slack = [&] { return range_.is_continuous && sound_ >= 0 && broken_ <= last(); };
      while (std::abs(broken_ - sound_) > 1 + slack()) halve();
    };
    broken_ = last() + 1;
    narrow();
    if (sound_ >= 0 && broken_ <= last()) return true;
    // All lay on one side. If the far end does not, the sweep runs the other way.
    if (sound_ < 0) {
      broken_ = heard_.rbegin()->first;
      if (is_broken(sound_ = last())) return false;
    } else {
      sound_ = heard_.begin()->first;
      if (!is_broken(broken_ = 0)) return false;
    }
    narrow();
    return true;
  }

  void spend_last_pass() {
    if (heard_.size() >= budget) return;
    for (const bool mild : {true, false}) {
      const int from = mild ? sound_ : broken_;
      const bool downwards = from == std::min(sound_, broken_);
      const int outermost = downwards ? heard_.begin()->first : heard_.rbegin()->first;
      const int end = downwards ? 0 : last();
      const Interval there = excess(outermost);
      if (outermost == end || !(mild ? there.high >= 0 : there.low < 0)) continue;
      excess((outermost + end + !downwards) / 2);
      return;
    }
    if (std::abs(broken_ - sound_) > 1) halve();
  }

  double crossing() {
    const double from = range_.value_at(sound_);
    const double to = range_.value_at(broken_);
    if (!range_.is_continuous) return to;
    // The middle of two steps is within one of wherever the crossing lies.
    if (std::abs(broken_ - sound_) > 1) return (from + to) / 2;
    const double below = excess(sound_).value;
    return std::lerp(from, to, below / (below - excess(broken_).value));
  }

  /// The values at which WER cannot be told from the target: from where its interval first holds
  /// that to where it last does, with straight lines between the values that were heard.
  Bounds interval(double value) {
    if (std::isnan(excess(sound_).low)) return {};
    std::vector<int> places;
    for (const auto& entry : heard_) places.push_back(entry.first);
    const bool rises = sound_ < broken_;
    if (!rises) std::ranges::reverse(places);
    const auto edge = [&](int end, auto distance) {
      for (std::size_t i = 0; i < places.size(); ++i) {
        const double here = distance(excess(places[i]));
        if (here > 0) continue;
        if (i == 0) break;
        const double before = distance(excess(places[i - 1]));
        return std::lerp(range_.value_at(places[i - 1]), range_.value_at(places[i]),
                         before / (before - here));
      }
      return range_.value_at(end);
    };
    const double mild = edge(rises ? 0 : last(), [](const Interval& of) { return -of.high; });
    std::ranges::reverse(places);
    const double harsh = edge(rises ? last() : 0, [](const Interval& of) { return of.low; });
    return std::array{std::min({mild, harsh, value}), std::max({mild, harsh, value})};
  }

  bool is_monotonic() const {
    const double pairs = heard_.size() * (heard_.size() - 1) / 2.0;
    bool rises = false;
    bool falls = false;
    for (auto first = heard_.begin(); first != heard_.end(); ++first) {
      for (auto second = std::next(first); second != heard_.end(); ++second) {
        const auto& errors = second->second.counts.errors;
        std::vector<std::int64_t> changes(errors.begin(), errors.end());
        for (std::size_t i = 0; i < changes.size(); ++i)
          changes[i] -= first->second.counts.errors[i];
        if (pairs * paired_p_value(changes) > 0.05) continue;
        (second->second.wer.value > first->second.wer.value ? rises : falls) = true;
      }
    }
    return !(rises && falls);
  }

  const SweepRange& range_;
  Passes& passes_;
  double multiple_;
  const Pass* clean_;
  std::map<int, Pass> heard_;
  /// The places between which WER crosses. Each starts just past its end.
  int sound_ = -1;
  int broken_ = 0;
};

double checked_multiple(const BreakingTarget& target) {
  if (target.at_wer && target.at_ratio) {
    fail("give {} or {}, and not both", option("at_wer"), option("at_ratio"));
  }
  if (target.at_wer && !(*target.at_wer > 0 && *target.at_wer <= 1)) {
    fail("at_wer is {}; give a fraction above 0 and up to 1, such as 0.3", *target.at_wer);
  }
  if (target.at_ratio && !(*target.at_ratio > 1 && std::isfinite(*target.at_ratio))) {
    fail("at_ratio is {}; give more than 1, such as 2", *target.at_ratio);
  }
  return target.at_wer.value_or(target.at_ratio.value_or(2));
}

}  // namespace
}  // namespace detail

Report breaking_point(std::span<const Clip> clips, Recognizer& recognizer,
                      std::span<const Condition> conditions, const BreakingTarget& target,
                      const EvalOptions& options) {
  const double multiple = detail::checked_multiple(target);
  if (options.assign || options.shard.count > 1 || !options.gates.empty() || options.like) {
    detail::fail(
        "a search hears every clip at values of its own, so it takes no assignment, shard, "
        "gate or report to repeat");
  }
  const std::vector<detail::SweepRange> ranges = detail::sweep_ranges(conditions);
  const detail::EvalJob whole(clips, conditions, options);
  detail::Passes passes(whole, recognizer);
  std::vector<Condition> heard;
  std::optional<detail::Pass> clean;
  if (!target.at_wer) {
    const Value no_steps =
        Value::Map{{"sample_rate", conditions[0].recipe.sample_rate()}, {"steps", Value::List()}};
    heard.push_back(whole.clean ? conditions[*whole.clean] : Condition{"clean", Recipe(no_steps)});
    clean = passes.run(heard[0]);
    if (clean->wer.value == 0) {
      detail::fail("the clean WER is 0, and so is any multiple of it; give {}",
                   detail::option("at_wer"));
    }
  }
  std::vector<BreakingPoint> points;
  points.reserve(ranges.size());
  for (const detail::SweepRange& range : ranges) {
    points.push_back(
        detail::CrossingSearch(range, passes, multiple, clean ? &*clean : nullptr).run(heard));
  }
  return passes.report(heard, std::move(points));
}

}  // namespace badline
