#include <algorithm>
#include <cmath>
#include <map>

#include "audio/recordings.hpp"
#include "badline/pauses.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "clips/labels.hpp"
#include "clips/time_names.hpp"
#include "clips/times.hpp"
#include "tools/shared.hpp"

namespace badline {
namespace {
using detail::to_microsecond;

/// Consecutive turns, from `first` up to `last`.
struct TurnRun {
  std::size_t first;
  std::size_t last;
  double start;
  double end;
};

/// Sorted turns, joined wherever they overlap, since no cut may go through an utterance.
std::vector<TurnRun> unbroken_speech(std::span<const Turn> turns) {
  std::vector<TurnRun> runs;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    if (runs.empty() || turns[i].start >= runs.back().end - 1e-6) {
      runs.push_back({i, i, turns[i].start, turns[i].end});
    }
    runs.back().last = i + 1;
    runs.back().end = std::max(runs.back().end, turns[i].end);
  }
  return runs;
}

/// The cuts that least miss the full length, in squares, with a small price on a short pause.
std::vector<TurnRun> merge_runs(std::span<const TurnRun> runs, const SegmentOptions& options) {
  constexpr double clear_pause_s = 0.5;
  constexpr double price_of_no_pause = 0.15;
  const auto pause_before = [&](std::size_t i) {
    return i == 0 ? HUGE_VAL : runs[i].start - runs[i - 1].end;
  };
  std::vector<double> cost(runs.size() + 1, HUGE_VAL);
  std::vector<std::size_t> first_of(runs.size() + 1);
  cost[0] = 0;
  for (std::size_t last = 1; last <= runs.size(); ++last) {
    for (std::size_t first = last; first-- > 0;) {
      const double unused = 1 - (runs[last - 1].end - runs[first].start) / options.max_duration_s;
      if (unused < -1e-9 && first + 1 < last) break;
      const double total =
          cost[first] + unused * unused +
          price_of_no_pause * std::max(0.0, 1 - pause_before(first) / clear_pause_s);
      if (total < cost[last]) {
        cost[last] = total;
        first_of[last] = first;
      }
      if (pause_before(first) > options.max_pause_s) break;
    }
  }
  std::vector<TurnRun> segments;
  for (std::size_t last = runs.size(); last > 0; last = first_of[last]) {
    const TurnRun& first = runs[first_of[last]];
    segments.push_back({first.first, runs[last - 1].last, first.start, runs[last - 1].end});
  }
  return segments;
}

/// The rows that new clips are made from: what they agree on, and their timed words.
class SegmentSource {
 public:
  void add(const Clip& clip) {
    Value row = clip.fields();
    if (const Value* listed = clip.words.empty() ? nullptr : detail::find_field(row, "words")) {
      Value words = shifted(*listed, clip.segment.offset_s);
      for (Value& item : words.list()) {
        const auto span = detail::span_of(item);
        if (span) words_.emplace((span->start + span->end) / 2, std::move(item));
      }
    }
    if (fields_.is_null()) {
      model_ = {.path = clip.path, .segment = clip.segment, .source = clip.source};
      fields_ = row;
    }
    if (clip.segment.channel != model_.segment.channel) model_.segment.channel.reset();
    static const detail::FieldNames own = {{"id", "turns", "words", "speakers", "supervisions"}};
    std::erase_if(fields_.map(), [&](const auto& entry) {
      const auto& [name, value] = entry;
      return own.rank(name) >= 0 || detail::time_named(name) ||
             detail::text_field.rank(name) >= 0 || !row.find(name) || row.at(name) != value;
    });
  }

  /// Times are the recording's. With no `turns`, the text is that of the timed words, if any.
  Clip make(const std::string& name, double start, double end, std::vector<Turn> turns) const {
    Clip clip = model_;
    clip.id = fmt::format("{}-{:08}", name, std::llround(start * 1000));
    clip.segment.offset_s = to_microsecond(start);
    clip.duration_s = clip.segment.duration_s = to_microsecond(end - start);
    Value row = Value::Map{
        {"id", clip.id}, {"offset", clip.segment.offset_s}, {"duration", *clip.duration_s}};
    std::ranges::copy(fields_.map(), std::back_inserter(row.map()));
    Value::List words;
    std::vector<std::string> spelled;
    for (auto word = words_.lower_bound(start); word != words_.lower_bound(end); ++word) {
      words.push_back(word->second);
      const std::string text = detail::word_in(word->second)->text;
      if (!text.empty()) spelled.emplace_back(detail::trim(text));
    }
    if (!spelled.empty()) row["text"] = detail::join(spelled, " ");
    if (!words.empty()) row["words"] = shifted(std::move(words), -start);
    for (Turn& turn : turns) {
      turn.start -= start;
      turn.end -= start;
    }
    if (!turns.empty()) detail::set_turns(row, turns);
    detail::set_labels(clip, std::move(row));
    return clip;
  }

 private:
  static Value shifted(Value words, double by_s) {
    detail::move_times(words, [&](double time_s) { return to_microsecond(time_s + by_s); });
    return words;
  }

  Clip model_;
  Value fields_;
  std::multimap<double, Value> words_;
};

bool has_text(const Clip& clip) { return clip.text && !clip.text->empty(); }

/// A clip's turns in its recording's time. A row that is a short or transcribed segment is one.
std::vector<Turn> timed_turns(const Clip& clip, double max_duration_s) {
  std::vector<Turn> turns = detail::checked_turns(clip);
  const auto duration_s = clip.segment.duration_s;
  if (turns.empty() && duration_s && (*duration_s <= max_duration_s || has_text(clip))) {
    turns = {{clip.speaker, 0, *duration_s, clip.text.value_or("")}};
  }
  for (Turn& turn : turns) {
    turn.start = std::max(0.0, turn.start + clip.segment.offset_s);
    turn.end = std::max(turn.start + 0.001, turn.end + clip.segment.offset_s);
  }
  return turns;
}

/// Returns the segments of a recording's turns, and marks the clips that have none.
std::vector<Clip> merge_turns(std::span<const Clip> clips, const detail::RecordingGroup& recording,
                              const SegmentOptions& options, std::span<char> untimed) {
  SegmentSource source;
  std::vector<Turn> turns;
  for (const std::size_t i : recording.clips) {
    std::vector<Turn> own = timed_turns(clips[i], options.max_duration_s);
    untimed[i] = own.empty();
    if (!own.empty()) source.add(clips[i]);
    std::ranges::move(own, std::back_inserter(turns));
  }
  std::ranges::stable_sort(turns, {}, &Turn::start);
  std::vector<Clip> segments;
  for (const TurnRun& run : merge_runs(unbroken_speech(turns), options)) {
    segments.push_back(source.make(recording.name, run.start, run.end,
                                   {turns.data() + run.first, turns.data() + run.last}));
  }
  return segments;
}

std::vector<Clip> cut_untimed(const Clip& clip, const Audio& audio, double max_duration_s) {
  const auto ranges = cut_at_pauses(audio.samples, audio.sample_rate, max_duration_s);
  if (ranges.size() == 1) {
    std::vector<Clip> whole = {clip};
    whole[0].duration_s = audio.duration_s();
    return whole;
  }
  SegmentSource source;
  source.add(clip);
  const auto time = [&](std::size_t sample) {
    return clip.segment.offset_s + static_cast<double>(sample) / audio.sample_rate;
  };
  std::vector<Clip> pieces;
  pieces.reserve(ranges.size());
  for (const SampleRange range : ranges) {
    pieces.push_back(source.make(clip.id, time(range.start), time(range.end), {}));
  }
  return pieces;
}

}  // namespace

Selection<SegmentReport> segment_clips(std::vector<Clip> clips, const SegmentOptions& options) {
  if (!(options.max_duration_s >= 1 && options.max_duration_s <= detail::max_time_s)) {
    detail::fail("max_duration_s is {}, and must be 1 or more", options.max_duration_s);
  }
  detail::require_not_negative("max_pause_s", options.max_pause_s);
  detail::sort_by_id(clips);
  const auto recordings = detail::group_by_recording(clips, false, options.threads);
  std::vector<std::vector<Clip>> merged(recordings.size());
  std::vector<char> untimed(clips.size());
  detail::parallel_for(recordings.size(), options.threads, [&](std::size_t r) {
    merged[r] = merge_turns(clips, recordings[r], options, untimed);
  });

  Selection<SegmentReport> result;
  SegmentReport& report = result.report;
  std::vector<Clip> to_cut;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const bool fits = clips[i].duration_s && clips[i].duration_s <= options.max_duration_s;
    if (untimed[i]) (fits ? result.clips : to_cut).push_back(std::move(clips[i]));
  }
  std::vector<std::vector<Clip>> pieces(to_cut.size());
  report.unreadable = detail::load_each(
      to_cut, options.threads, options.progress, [&](std::size_t i, Audio& audio) {
        pieces[i] = cut_untimed(to_cut[i], audio, options.max_duration_s);
      });
  for (std::size_t i = 0; i < to_cut.size(); ++i) {
    report.cut_without_text +=
        pieces[i].size() > 1 && has_text(to_cut[i]) && std::ranges::none_of(pieces[i], has_text);
  }
  for (auto* made : {&merged, &pieces}) {
    for (std::vector<Clip>& part : *made) std::ranges::move(part, std::back_inserter(result.clips));
  }
  detail::sort_by_id(result.clips);
  const auto repeated = std::ranges::adjacent_find(result.clips, {}, &Clip::id);
  if (repeated != result.clips.end()) {
    detail::fail("a new segment would get the id '{}', which is taken", repeated->id);
  }
  const auto is_long = [&](const Clip& c) { return c.duration_s > options.max_duration_s + 1e-5; };
  report.clips = result.clips.size();
  report.hours = detail::hours_of(result.clips);
  report.too_long = std::ranges::count_if(result.clips, is_long);
  return result;
}

}  // namespace badline
