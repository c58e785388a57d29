#include <algorithm>
#include <map>
#include <set>

#include "base/fields.hpp"
#include "base/parallel.hpp"
#include "tools/shared.hpp"

namespace badline {
namespace {

/// What one row says.
struct ClipFacts {
  GroupValues group;
  std::vector<std::string> speakers;
  std::size_t words = 0;
  std::size_t speaker_changes = 0;
  Overlap overlap;
  bool is_one_turn = false;  ///< Of a longer recording, whose other turns are other rows.
};

std::size_t changes_of_speaker(std::vector<Turn>& turns) {
  std::ranges::stable_sort(turns, {}, &Turn::start);
  std::size_t changes = 0;
  for (std::size_t i = 1; i < turns.size(); ++i)
    changes += turns[i].speaker != turns[i - 1].speaker;
  return changes;
}

ClipFacts facts_of(const Clip& clip, std::span<const std::string> by) {
  ClipFacts facts{detail::group_values(clip, by), detail::field_values(clip, "speaker")};
  std::string text = clip.text.value_or("");
  for (std::size_t at = 0; (at = detail::find_speaker_change(text, at)) != text.npos;) {
    text.replace(at, detail::speaker_change.size(), " ");
    ++facts.speaker_changes;
  }
  bool in_word = false;
  for (const unsigned char letter : text) {
    facts.words += !std::exchange(in_word, letter > ' ') && letter > ' ';
  }
  if (std::vector<Turn> turns = clip.turns; !turns.empty()) {
    facts.overlap = measure_overlap(turns);
    facts.speaker_changes = changes_of_speaker(turns);
  } else {
    facts.is_one_turn = clip.segment.duration_s && !clip.speaker.empty();
  }
  return facts;
}

class GroupStats {
 public:
  void add(const Clip& clip, const ClipFacts& facts) {
    ++sums_.clips;
    sums_.clips_without_duration += !clip.duration_s;
    sums_.words += facts.words;
    sums_.speaker_changes += facts.speaker_changes;
    seconds_ += clip.duration_s.value_or(0);
    overlapped_s_ += facts.overlap.overlapped_s;
    speakers_.insert(facts.speakers.begin(), facts.speakers.end());
    if (!facts.is_one_turn) return;
    const double start = clip.segment.offset_s;
    recordings_[clip.path].push_back({clip.speaker, start, start + *clip.segment.duration_s});
  }

  StatsReport::Group finish(const GroupValues& values) {
    for (auto& [path, turns] : recordings_) {
      sums_.speaker_changes += changes_of_speaker(turns);
      overlapped_s_ += measure_overlap(turns).overlapped_s;
    }
    sums_.values = values;
    sums_.hours = seconds_ / detail::seconds_per_hour;
    sums_.overlap_hours = overlapped_s_ / detail::seconds_per_hour;
    sums_.speakers = speakers_.size();
    return sums_;
  }

 private:
  StatsReport::Group sums_;
  double seconds_ = 0;
  double overlapped_s_ = 0;
  std::set<std::string> speakers_;
  std::map<std::string_view, std::vector<Turn>> recordings_;
};

}  // namespace

StatsReport corpus_stats(std::vector<Clip> clips, const StatsOptions& options) {
  detail::sort_by_id(clips);
  for (const std::string& field : options.by) detail::require_field(clips, field);
  StatsReport report{.opened_audio = options.open_audio};
  if (options.open_audio) {
    const auto measure = [&](std::size_t i, const Audio& audio) {
      if (!clips[i].duration_s) clips[i].duration_s = audio.duration_s();
    };
    report.unreadable = detail::load_each(clips, options.threads, options.progress, measure);
  }
  GroupStats total;
  std::map<GroupValues, GroupStats> groups;
  std::vector<ClipFacts> facts(std::min<std::size_t>(clips.size(), 1 << 16));
  for (std::size_t first = 0; first < clips.size(); first += facts.size()) {
    const auto part = std::span(clips).subspan(first, std::min(facts.size(), clips.size() - first));
    detail::parallel_batches(part.size(), options.threads,
                             [&](std::size_t i) { facts[i] = facts_of(part[i], options.by); });
    for (std::size_t i = 0; i < part.size(); ++i) {
      total.add(part[i], facts[i]);
      if (!options.by.empty()) groups[facts[i].group].add(part[i], facts[i]);
    }
  }
  report.total = total.finish({});
  for (auto& [values, group] : groups) report.groups.push_back(group.finish(values));
  return report;
}

}  // namespace badline
