#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "tools/shared.hpp"

namespace badline {
namespace {

struct Tally {
  std::size_t clips = 0;
  double hours = 0;

  Tally with(const Clip& clip) const {
    return {clips + 1, hours + clip.duration_s.value_or(0) / detail::seconds_per_hour};
  }
  bool fits(const Amount& cap) const {
    return clips <= cap.clips.value_or(clips) && hours <= cap.hours.value_or(hours) + 1e-9;
  }
};

struct Stratum {
  GroupValues values;
  /// Its clips that are not yet tried, as a heap of seeded hashes, which is their random order.
  std::vector<std::pair<std::uint64_t, std::size_t>> waiting;
  Tally available;
  Tally taken;
  double share = 0;
  bool capped = false;
};

void check_sample_options(const SampleOptions& options) {
  const Amount& size = options.size;
  if (size.clips.has_value() == size.hours.has_value() || size.clips == 0 || size.hours == 0) {
    detail::fail("give the sample's size, above 0, either in clips or in hours");
  }
  detail::require_not_negative("hours", size.hours);
  detail::require_not_negative("max_hours_per_source", options.max_per_source.hours);
}

class Sampler {
 public:
  Sampler(std::span<const Clip> clips, const SampleOptions& options)
      : clips_(clips), options_(options), sources_(clips.size()) {
    if (has_cap()) detail::require_field(clips, options.source);
    for (const std::string& field : options.by) detail::require_field(clips, field);
    form_strata();
  }

  /// Always draws for the stratum that is furthest behind its share.
  std::vector<std::size_t> draw() {
    using Turn = std::tuple<double, std::uint64_t, Stratum*>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    const auto queue = [&](Stratum& stratum) {
      if (stratum.waiting.empty()) return;
      const Tally next = stratum.taken.with(clips_[stratum.waiting.front().second]);
      // Clips are counted at their middles, so that rounding favours no size of stratum.
      const double due = size(stratum.taken) + (options_.proportional ? size(next) : 0);
      turns.emplace(due / std::max(stratum.share, 1e-12), stratum.waiting.front().first, &stratum);
    };
    for (Stratum& stratum : strata_) queue(stratum);
    std::vector<std::size_t> chosen;
    std::unordered_map<std::uint64_t, Tally> of_source;
    while (!turns.empty()) {
      Stratum& stratum = *std::get<2>(turns.top());
      turns.pop();
      const std::size_t i = stratum.waiting.front().second;
      Tally& source = of_source[sources_[i]];
      if (!source.with(clips_[i]).fits(options_.max_per_source)) {
        stratum.capped = true;
      } else if (!chosen.empty() && size(total_) + size(total_.with(clips_[i])) > 2 * target()) {
        is_full_ = true;
        break;
      } else {
        chosen.push_back(i);
        for (Tally* tally : {&source, &stratum.taken, &total_}) *tally = tally->with(clips_[i]);
      }
      std::ranges::pop_heap(stratum.waiting, std::greater());
      stratum.waiting.pop_back();
      queue(stratum);
    }
    return chosen;
  }

  /// Hours are left out unless `all_timed`: a sum of only the stated durations would mislead.
  SampleReport report(bool all_timed) const {
    const bool in_clips = options_.size.clips.has_value();
    const auto share_of = [&](const Tally& taken, double asked, bool ran_out) {
      const double least = in_clips ? std::floor(asked + 1e-9) : 0.99 * asked;
      SampleReport::Share share{.clips = taken.clips, .is_short = ran_out && size(taken) < least};
      if (all_timed) share.hours = taken.hours;
      (in_clips ? share.asked_clips : share.asked_hours) = asked;
      return share;
    };
    SampleReport report{share_of(total_, target(), !is_full_)};
    for (const Stratum& each : strata_) {
      report.strata.push_back({each.values,
                               share_of(each.taken, each.share * target(), each.waiting.empty()),
                               each.available.clips, each.capped});
    }
    return report;
  }

 private:
  bool has_cap() const { return options_.max_per_source.clips || options_.max_per_source.hours; }
  double target() const {
    return size({options_.size.clips.value_or(0), options_.size.hours.value_or(0)});
  }
  double size(const Tally& tally) const { return options_.size.clips ? tally.clips : tally.hours; }

  void form_strata() {
    const std::uint64_t seed = derive_seed(options_.seed, "sample");
    std::vector<std::uint64_t> keys(clips_.size());
    std::vector<std::uint64_t> ranks(clips_.size());
    detail::parallel_batches(clips_.size(), options_.threads, [&](std::size_t i) {
      for (const std::string& field : options_.by) {
        keys[i] = derive_seed(keys[i], derive_seed(0, detail::field_label(clips_[i], field)));
      }
      if (has_cap()) sources_[i] = derive_seed(0, detail::field_label(clips_[i], options_.source));
      ranks[i] = derive_seed(seed, clips_[i].id);
    });
    std::unordered_map<std::uint64_t, std::size_t> index;
    Tally all;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      const auto [place, is_new] = index.try_emplace(keys[i], strata_.size());
      if (is_new) strata_.push_back({detail::group_values(clips_[i], options_.by)});
      Stratum& stratum = strata_[place->second];
      stratum.waiting.emplace_back(ranks[i], i);
      for (Tally* tally : {&stratum.available, &all}) *tally = tally->with(clips_[i]);
    }
    std::ranges::sort(strata_, {}, &Stratum::values);
    for (Stratum& stratum : strata_) {
      std::ranges::make_heap(stratum.waiting, std::greater());
      stratum.share = options_.proportional ? size(stratum.available) / size(all)
                                            : 1.0 / static_cast<double>(strata_.size());
    }
  }

  std::span<const Clip> clips_;
  const SampleOptions& options_;
  std::vector<std::uint64_t> sources_;
  std::vector<Stratum> strata_;
  Tally total_;
  bool is_full_ = false;
};

}  // namespace

Selection<SampleReport> sample_clips(std::vector<Clip> clips, const SampleOptions& options) {
  check_sample_options(options);
  detail::sort_by_id(clips);
  if (options.size.hours || options.max_per_source.hours) {
    detail::measure_durations(clips, options.threads);
  }
  Sampler sampler(clips, options);
  std::vector<std::size_t> chosen = sampler.draw();
  if (chosen.empty()) detail::fail("no clip fits under the cap for its source");
  std::ranges::sort(chosen);
  const auto is_timed = [&](std::size_t i) { return clips[i].duration_s.has_value(); };
  Selection<SampleReport> sample{.report = sampler.report(std::ranges::all_of(chosen, is_timed))};
  for (const std::size_t i : chosen) sample.clips.push_back(std::move(clips[i]));
  return sample;
}

}  // namespace badline
