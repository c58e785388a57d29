#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "badline/random.hpp"
#include "base/fail.hpp"
#include "corpus/batches.hpp"
#include "corpus/tools/fields.hpp"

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
  std::vector<std::string> labels;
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

  Value report() const {
    const char* const asked = options_.size.clips ? "asked_clips" : "asked_hours";
    Value::List strata;
    for (const Stratum& stratum : strata_) {
      const double share = stratum.share * target();
      const double least = options_.size.clips ? std::floor(share + 1e-9) : 0.99 * share;
      const bool is_short = stratum.waiting.empty() && size(stratum.taken) < least;
      strata.emplace_back(
          Value::Map{{"values", detail::labels_by_field(options_.by, stratum.labels)},
                     {"clips", stratum.taken.clips},
                     {"hours", stratum.taken.hours},
                     {asked, share},
                     {"available_clips", stratum.available.clips},
                     {"short", is_short},
                     {"capped", stratum.capped}});
    }
    const double least = options_.size.clips ? target() : 0.99 * target();
    return Value::Map{{"clips", total_.clips},
                      {"hours", total_.hours},
                      {asked, target()},
                      {"short", !is_full_ && size(total_) < least},
                      {"strata", std::move(strata)}};
  }

 private:
  bool has_cap() const { return options_.max_per_source.clips || options_.max_per_source.hours; }
  double target() const {
    return size({options_.size.clips.value_or(0), options_.size.hours.value_or(0)});
  }
  double size(const Tally& tally) const { return options_.size.clips ? tally.clips : tally.hours; }

  std::vector<std::string> labels_of(detail::ClipFields& fields) const {
    std::vector<std::string> labels;
    for (const std::string& field : options_.by) labels.push_back(fields.label(field));
    return labels;
  }

  void form_strata() {
    const std::uint64_t seed = derive_seed(options_.seed, "sample");
    std::vector<std::uint64_t> keys(clips_.size());
    std::vector<std::uint64_t> ranks(clips_.size());
    detail::parallel_batches(clips_.size(), options_.threads, [&](std::size_t i) {
      detail::ClipFields fields(clips_[i]);
      for (const std::string& label : labels_of(fields)) {
        keys[i] = derive_seed(keys[i], derive_seed(0, label));
      }
      if (has_cap()) sources_[i] = derive_seed(0, fields.label(options_.source));
      ranks[i] = derive_seed(seed, clips_[i].id);
    });
    std::unordered_map<std::uint64_t, std::size_t> index;
    Tally all;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      const auto [place, is_new] = index.try_emplace(keys[i], strata_.size());
      if (detail::ClipFields fields(clips_[i]); is_new) strata_.push_back({labels_of(fields)});
      Stratum& stratum = strata_[place->second];
      stratum.waiting.emplace_back(ranks[i], i);
      for (Tally* tally : {&stratum.available, &all}) *tally = tally->with(clips_[i]);
    }
    std::ranges::sort(strata_, {}, &Stratum::labels);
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

Selection sample_clips(std::vector<Clip> clips, const SampleOptions& options) {
  check_sample_options(options);
  detail::sort_by_id(clips);
  if (options.size.hours || options.max_per_source.hours) {
    detail::measure_durations(clips, options.threads);
  }
  Sampler sampler(clips, options);
  std::vector<std::size_t> chosen = sampler.draw();
  if (chosen.empty()) detail::fail("no clip fits under the cap for its source");
  std::ranges::sort(chosen);
  Selection sample{.report = sampler.report()};
  for (const std::size_t i : chosen) sample.clips.push_back(std::move(clips[i]));
  if (!std::ranges::all_of(sample.clips, [](const Clip& c) { return c.duration_s.has_value(); })) {
    // A sum of only the stated durations would mislead.
    sample.report["hours"] = Value();
    for (Value& stratum : sample.report["strata"].list()) stratum["hours"] = Value();
  }
  return sample;
}

}  // namespace badline
