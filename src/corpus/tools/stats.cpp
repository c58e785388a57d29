#include <algorithm>
#include <map>
#include <set>

#include "base/fields.hpp"
#include "corpus/batches.hpp"
#include "corpus/tools/fields.hpp"

namespace badline {
namespace {

/// What one row says.
struct ClipFacts {
  std::vector<std::string> labels;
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
  detail::ClipFields fields(clip);
  ClipFacts facts{.speakers = fields.values("speaker")};
  for (const std::string& field : by) facts.labels.push_back(fields.label(field));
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
    ++clips_;
    without_duration_ += !clip.duration_s;
    seconds_ += clip.duration_s.value_or(0);
    words_ += facts.words;
    changes_ += facts.speaker_changes;
    overlapped_s_ += facts.overlap.overlapped_s;
    speakers_.insert(facts.speakers.begin(), facts.speakers.end());
    if (!facts.is_one_turn) return;
    const double start = clip.segment.offset_s;
    recordings_[clip.path].push_back({clip.speaker, start, start + *clip.segment.duration_s});
  }

  Value finish() {
    for (auto& [path, turns] : recordings_) {
      changes_ += changes_of_speaker(turns);
      overlapped_s_ += measure_overlap(turns).overlapped_s;
    }
    return Value::Map{{"clips", clips_},
                      {"hours", seconds_ / detail::seconds_per_hour},
                      {"speakers", speakers_.size()},
                      {"words", words_},
                      {"overlap_hours", overlapped_s_ / detail::seconds_per_hour},
                      {"speaker_changes", changes_},
                      {"clips_without_duration", without_duration_}};
  }

 private:
  std::size_t clips_ = 0;
  std::size_t without_duration_ = 0;
  std::size_t words_ = 0;
  std::size_t changes_ = 0;
  double seconds_ = 0;
  double overlapped_s_ = 0;
  std::set<std::string> speakers_;
  std::map<std::string_view, std::vector<Turn>> recordings_;
};

}  // namespace

Value corpus_stats(std::vector<Clip> clips, const StatsOptions& options) {
  detail::sort_by_id(clips);
  for (const std::string& field : options.by) detail::require_field(clips, field);
  std::vector<std::string> causes;
  if (options.open_audio) {
    const auto measure = [&](std::size_t i, const Audio& audio) {
      if (!clips[i].duration_s) clips[i].duration_s = audio.duration_s();
    };
    causes = detail::load_each(clips, options.threads, options.progress, measure);
  }
  GroupStats total;
  std::map<std::vector<std::string>, GroupStats> groups;
  std::vector<ClipFacts> facts(std::min<std::size_t>(clips.size(), 1 << 16));
  for (std::size_t first = 0; first < clips.size(); first += facts.size()) {
    const auto part = std::span(clips).subspan(first, std::min(facts.size(), clips.size() - first));
    detail::parallel_batches(part.size(), options.threads,
                             [&](std::size_t i) { facts[i] = facts_of(part[i], options.by); });
    for (std::size_t i = 0; i < part.size(); ++i) {
      total.add(part[i], facts[i]);
      if (!options.by.empty()) groups[facts[i].labels].add(part[i], facts[i]);
    }
  }
  Value::List described;
  for (auto& [labels, group] : groups) {
    Value::Map& entry = described.emplace_back(group.finish()).map();
    entry.emplace(entry.begin(), "values", detail::labels_by_field(options.by, labels));
  }
  return Value::Map{{"total", total.finish()},
                    {"groups", std::move(described)},
                    {"opened_audio", options.open_audio},
                    {"unreadable", detail::unreadable_list(clips, causes)}};
}

}  // namespace badline
