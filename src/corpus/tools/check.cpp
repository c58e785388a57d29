#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "corpus/tools/fields.hpp"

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

  Value report() {
    // Speakers are looked for unasked, so a corpus without them can still have its audio checked.
    if (!detail::same_field_name(options_.by, "speaker"))
      detail::require_field(clips_, options_.by);
    Value report = Value::Map{{"by", options_.by}, {"opened_audio", options_.open_audio}};
    find_shared_values(report);
    find_shared_stretches();
    report["unreadable"] = options_.open_audio ? find_equal_samples() : Value::List();
    Value::List shared;
    for (const auto& [pair, kind] : shared_audio_) {
      shared.emplace_back(Value::Map{
          {"kind", kind}, {"clips", Value::List{describe(pair.first), describe(pair.second)}}});
    }
    report["shared_audio"] = std::move(shared);
    report["clean"] = shared_audio_.empty() && report.at("shared_values").list().empty() &&
                      report.at("unreadable").list().empty();
    return report;
  }

 private:
  Value describe(std::size_t i) const {
    return Value::Map{{"split", names_[split_of_[i]]}, {"id", clips_[i].id}};
  }

  void find_shared_values(Value& report) const {
    std::vector<std::string> primary;
    if (options_.dialogues == DialogueRule::primary) {
      primary = detail::primary_speakers(clips_, options_.threads);
    }
    std::map<std::string, std::map<std::size_t, std::size_t>> counts;
    std::size_t without_value = 0;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      auto values = primary.empty() ? detail::ClipFields(clips_[i]).values(options_.by)
                                    : std::vector{primary[i]};
      std::erase(values, "");
      without_value += values.empty();
      for (const std::string& value : values) ++counts[value][split_of_[i]];
    }
    Value::List shared;
    for (const auto& [value, splits] : counts) {
      if (splits.size() < 2) continue;
      Value clips;
      for (const auto& [split, count] : splits) clips[names_[split]] = count;
      shared.emplace_back(Value::Map{{"value", value}, {"clips", clips}});
    }
    report["clips_without_value"] = without_value;
    report["shared_values"] = std::move(shared);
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
          const bool same = clips_[i].segment == clips_[other].segment;
          shared_audio_[std::minmax(i, other)] = same ? "identical" : "overlapping";
        }
        std::size_t& reach = furthest.try_emplace({split_of_[i], channel}, i).first->second;
        if (end(i) > end(reach)) reach = i;
      }
    }
  }

  /// Compares decoded samples, so a copy under another name or in another lossless format is found.
  Value::List find_equal_samples() {
    std::vector<std::uint64_t> hashes(clips_.size());
    const auto hash = [&](std::size_t i, const Audio& audio) {
      hashes[i] = derive_seed(audio.sample_rate,
                              std::string_view(reinterpret_cast<const char*>(audio.samples.data()),
                                               audio.samples.size() * sizeof(float)));
    };
    const auto causes = detail::load_each(clips_, options_.threads, options_.progress, hash);
    std::unordered_map<std::uint64_t, std::size_t> first_with;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      if (!causes[i].empty()) continue;
      const std::size_t first = first_with.try_emplace(hashes[i], i).first->second;
      if (split_of_[first] != split_of_[i]) shared_audio_[{first, i}] = "identical";
    }
    return detail::unreadable_list(clips_, causes);
  }

  const CheckOptions& options_;
  std::vector<std::string> names_;
  std::vector<Clip> clips_;
  std::vector<std::size_t> split_of_;
  std::map<std::pair<std::size_t, std::size_t>, const char*> shared_audio_;
};

}  // namespace

Value check_splits(std::vector<NamedClips> splits, const CheckOptions& options) {
  detail::check_dialogue_rule(options.dialogues, options.by);
  std::set<std::string> names;
  for (const NamedClips& split : splits) {
    if (!names.insert(split.name).second) detail::fail("'{}' is given twice", split.name);
  }
  if (splits.size() < 2) detail::fail("give two splits or more to check against each other");
  return SplitAudit(std::move(splits), options).report();
}

}  // namespace badline
