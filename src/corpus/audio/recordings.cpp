#include "audio/recordings.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_set>

#include "audio/audio_file.hpp"
#include "base/parallel.hpp"

namespace badline::detail {
namespace {

std::string natural_recording_name(const Clip& first, std::size_t clips) {
  if (clips == 1 && first.segment.offset_s == 0 && !first.segment.duration_s) return first.id;
  const Value fields = first.fields();
  if (const Value* name = fields.find("recording_id")) return name->to_text();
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
  const auto recording = [&](std::size_t i) {
    return std::pair(std::string_view(clips[i].path),
                     by_channel ? clips[i].segment.channel : std::nullopt);
  };
  std::vector<RecordingGroup> groups;
  for (const std::size_t i : loading_order(clips)) {
    if (groups.empty() || recording(groups.back().clips[0]) != recording(i)) groups.emplace_back();
    groups.back().clips.push_back(i);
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
  const auto is_new = [&](const RecordingGroup& group) { return names.insert(group.name).second; };
  if (!std::ranges::all_of(groups, is_new)) {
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
