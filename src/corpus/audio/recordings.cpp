#include "audio/recordings.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "audio/audio_file.hpp"
#include "base/fields.hpp"
#include "base/parallel.hpp"

namespace badline::detail {
namespace {

std::string natural_recording_name(const Clip& first, std::size_t clips) {
  if (clips == 1 && first.segment.offset_s == 0 && !first.segment.duration_s) return first.id;
  const Value fields = first.fields();
  if (const Value* name = find_field(fields, "recording_id")) return name->to_text();
  if (first.source != AudioSource::file) return first.id;
  return std::filesystem::path(first.path).stem();
}

}  // namespace

double duration_of(const Clip& clip) {
  if (clip.segment.duration_s) return *clip.segment.duration_s;
  if (clip.duration_s) return *clip.duration_s;
  AudioReader reader(clip);
  return static_cast<double>(reader.locate(clip.segment).count) / reader.sample_rate();
}

std::vector<RecordingGroup> group_by_recording(std::span<const Clip> clips, bool by_channel,
                                               int threads) {
  std::vector<RecordingGroup> groups;
  std::unordered_multimap<std::string_view, std::size_t> groups_of_path(clips.size());
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const auto [first, last] = groups_of_path.equal_range(clips[i].path);
    const auto known = std::find_if(first, last, [&](const auto& entry) {
      return !by_channel ||
             clips[groups[entry.second].clips[0]].segment.channel == clips[i].segment.channel;
    });
    if (known == last) groups_of_path.emplace(clips[i].path, groups.size());
    (known == last ? groups.emplace_back() : groups[known->second]).clips.push_back(i);
  }
  parallel_batches(groups.size(), threads, [&](std::size_t index) {
    RecordingGroup& group = groups[index];
    std::ranges::sort(
        group.clips, {}, [&](std::size_t i) -> auto& { return clips[i].id; });
    const Clip& first = clips[group.clips[0]];
    group.name = natural_recording_name(first, group.clips.size());
    if (by_channel && first.segment.channel && group.name != first.id) {
      group.name += "-" + std::to_string(*first.segment.channel);
    }
  });
  std::unordered_set<std::string_view> names;
  const auto has_id = [&](const RecordingGroup& group) {
    return group.name == clips[group.clips[0]].id;
  };
  const auto is_new = [&](const RecordingGroup& group) { return names.insert(group.name).second; };
  if (!std::ranges::all_of(groups, has_id) && !std::ranges::all_of(groups, is_new)) {
    for (RecordingGroup& group : groups) group.name = clips[group.clips[0]].id;
  }
  return groups;
}

std::vector<std::size_t> loading_order(std::span<const Clip> clips) {
  std::vector<std::size_t> order(clips.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::tie(clips[i].path, clips[i].segment.channel, clips[i].segment.offset_s);
  });
  return order;
}

}  // namespace badline::detail
