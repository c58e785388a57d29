#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "tools/shared.hpp"

namespace badline {
namespace {

/// The clips of all the splits, in one list.
class SplitAudit {
 public:
  SplitAudit(std::vector<NamedClips> splits, const CheckOptions& options) : options_(options) {
    for (NamedClips& split : splits) {
      detail::sort_by_id(split.clips);
      split_of_.resize(split_of_.size() + split.clips.size(), names_.size());
      std::ranges::move(split.clips, std::back_inserter(clips_));
      names_.push_back(split.name);
    }
  }

  CheckReport report() {
    // Speakers are looked for unasked, so a corpus without them can still have its audio checked.
    if (!detail::same_field_name(options_.by, "speaker"))
      detail::require_field(clips_, options_.by);
    CheckReport report{.by = options_.by, .opened_audio = options_.open_audio};
    find_shared_values(report);
    find_shared_stretches();
    if (options_.open_audio) report.unreadable = find_equal_samples();
    const auto place = [&](std::size_t i) {
      return CheckReport::Place{names_[split_of_[i]], clips_[i].id};
    };
    for (const auto& [pair, identical] : shared_audio_) {
      report.shared_audio.push_back({identical, {place(pair.first), place(pair.second)}});
    }
    return report;
  }

 private:
  void find_shared_values(CheckReport& report) const {
    const auto values_of =
        detail::split_values(clips_, options_.by, options_.dialogues, options_.threads);
    std::map<std::string, std::map<std::size_t, std::size_t>> counts;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      const std::vector<std::string> values = values_of(i);
      report.clips_without_value += values.empty();
      for (const std::string& value : values) ++counts[value][split_of_[i]];
    }
    for (const auto& [value, splits] : counts) {
      if (splits.size() < 2) continue;
      auto& clips = report.shared_values.emplace_back(CheckReport::SharedValue{value}).clips;
      for (const auto& [split, count] : splits) clips.emplace_back(names_[split], count);
    }
  }

  /// Sweeps each file by start time, keeping what reaches furthest for each split and channel.
  void find_shared_stretches() {
    constexpr double rounding_s = 0.01;
    const auto start = [&](std::size_t i) { return clips_[i].segment.offset_s; };
    const auto end = [&](std::size_t i) {
      return start(i) + clips_[i].segment.duration_s.value_or(HUGE_VAL);
    };
    std::unordered_map<std::string, std::vector<std::size_t>> files;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      files[std::filesystem::path(clips_[i].path).lexically_normal()].push_back(i);
    }
    for (auto& [path, file] : files) {
      std::ranges::stable_sort(file, {}, start);
      std::map<std::pair<std::size_t, std::optional<int>>, std::size_t> furthest;
      for (const std::size_t i : file) {
        const std::optional<int> channel = clips_[i].segment.channel;
        for (const auto& [key, other] : furthest) {
          const bool heard_alike = !channel || !key.second || channel == key.second;
          if (key.first == split_of_[i] || !heard_alike) continue;
          if (end(other) <= start(i) + rounding_s) continue;
          shared_audio_[std::minmax(i, other)] = clips_[i].segment == clips_[other].segment;
        }
        std::size_t& reach = furthest.try_emplace({split_of_[i], channel}, i).first->second;
        if (end(i) > end(reach)) reach = i;
      }
    }
  }

  /// Compares decoded samples, so a copy under another name or in another lossless format is found.
  std::vector<ClipFailure> find_equal_samples() {
    std::vector<std::optional<std::uint64_t>> hashes(clips_.size());
    const auto hash = [&](std::size_t i, const Audio& audio) {
      hashes[i] = derive_seed(audio.sample_rate,
                              std::string_view(reinterpret_cast<const char*>(audio.samples.data()),
                                               audio.samples.size() * sizeof(float)));
    };
    auto unreadable = detail::load_each(clips_, options_.threads, options_.progress, hash);
    std::unordered_map<std::uint64_t, std::size_t> first_with;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      if (!hashes[i]) continue;
      const std::size_t first = first_with.try_emplace(*hashes[i], i).first->second;
      if (split_of_[first] != split_of_[i]) shared_audio_[{first, i}] = true;
    }
    return unreadable;
  }

  const CheckOptions& options_;
  std::vector<std::string> names_;
  std::vector<Clip> clips_;
  std::vector<std::size_t> split_of_;
  std::map<std::pair<std::size_t, std::size_t>, bool> shared_audio_;  ///< Whether identical.
};

}  // namespace

CheckReport check_splits(std::vector<NamedClips> splits, const CheckOptions& options) {
  detail::check_dialogue_rule(options.dialogues, options.by);
  std::set<std::string> names;
  for (const NamedClips& split : splits) {
    if (!names.insert(split.name).second) detail::fail("'{}' is given twice", split.name);
  }
  if (splits.size() < 2) detail::fail("give two splits or more to check against each other");
  return SplitAudit(std::move(splits), options).report();
}

}  // namespace badline
