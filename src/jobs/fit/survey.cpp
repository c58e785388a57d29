#include "fit/survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_map>

#include "audio/audio_file.hpp"
#include "badline/error.hpp"
#include "badline/random.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "fit/marks.hpp"
#include "fit/measure.hpp"
#include "fit/talk.hpp"

namespace badline::detail::matching {
namespace {

constexpr std::size_t sampled_recordings = 400;
constexpr std::size_t sampled_minutes = 400;
/// About half a minute's work for one core.
constexpr std::size_t sampled_samples_to_decode = 400'000'000;
constexpr std::size_t recordings_at_a_time = 16;
/// With less, the quietest of a stretch is the gaps within its words, and not the line's noise.
constexpr double shortest_pause_s = 0.2;

/// The clips of one file, in the order of their times.
struct CallRecording {
  std::vector<const Clip*> clips;
  std::uint64_t key = UINT64_MAX;
};

/// In an order that their ids decide, and that is otherwise random.
std::vector<CallRecording> shuffled_recordings(std::span<const Clip> clips) {
  std::vector<CallRecording> recordings;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Clip& clip : clips) {
    const auto [place, is_new] = places.try_emplace(clip.path, recordings.size());
    if (is_new) recordings.emplace_back();
    CallRecording& recording = recordings[place->second];
    recording.clips.push_back(&clip);
    recording.key = std::min(recording.key, derive_seed(0, clip.id));
  }
  for (CallRecording& recording : recordings) {
    std::ranges::sort(recording.clips, [](const Clip* a, const Clip* b) {
      return std::tie(a->segment.offset_s, a->id) < std::tie(b->segment.offset_s, b->id);
    });
  }
  std::ranges::stable_sort(recordings, {}, &CallRecording::key);
  return recordings;
}

/// Other files are decoded whole to reach a part of them.
bool seeks_cheaply(const Clip& clip) {
  constexpr std::array extensions = {".wav", ".flac", ".sph", ".au", ".aif", ".aiff"};
  const std::string extension = ascii_lower(std::filesystem::path(clip.path).extension().string());
  return clip.source == AudioSource::file && std::ranges::count(extensions, extension) > 0;
}

/// The segments of one side's rows. Rows are often cut tight to the words, so each takes in a
/// little of the pause on either side, and no more than half of the way to another row of its
/// channel.
std::vector<Segment> with_margins(std::span<const Clip* const> side, const CallRecording& recording,
                                  int channel) {
  constexpr double margin_s = 0.3;
  std::vector<const Clip*> rows = recording.clips;
  std::erase_if(rows,
                [&](const Clip* row) { return row->segment.channel.value_or(channel) != channel; });
  const auto margin_in = [&](double gap_s) { return std::clamp(gap_s / 2, 0.0, margin_s); };
  std::vector<Segment> segments;
  double last_end_s = -HUGE_VAL;
  for (std::size_t i = 0; i < rows.size() && segments.size() < side.size(); ++i) {
    Segment segment = rows[i]->segment;
    const double end_s = segment.offset_s + segment.duration_s.value_or(HUGE_VAL);
    const double before_s = std::min(margin_in(segment.offset_s - last_end_s), segment.offset_s);
    last_end_s = std::max(last_end_s, end_s);
    if (rows[i] != side[segments.size()]) continue;
    segment.offset_s -= before_s;
    if (segment.duration_s) {
      const bool is_last = i + 1 == rows.size();
      *segment.duration_s +=
          before_s + (is_last ? margin_s : margin_in(rows[i + 1]->segment.offset_s - last_end_s));
    }
    segments.push_back(segment);
  }
  return segments;
}

/// A margin neither saves a row that lies outside its recording, nor fails one that lies within.
FrameRange locate_wider(AudioReader& reader, const Segment& own, const Segment& wider) {
  const FrameRange range = reader.locate(own);
  try {
    return wider == own ? range : reader.locate(wider);
  } catch (const AudioError&) {
    return range;
  }
}

/// Equal pieces of about `frames`.
void append_pieces(FrameRange range, std::size_t frames, std::vector<FrameRange>& pieces) {
  const std::size_t count = std::max<std::size_t>(1, (range.count + frames / 2) / frames);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t start = range.count * i / count;
    pieces.push_back({range.start + start, range.count * (i + 1) / count - start});
  }
}

/// Keeps pieces that are evenly spread, and add up to about `frames`.
void thin_out(std::vector<FrameRange>& pieces, std::size_t frames, std::uint64_t seed) {
  std::size_t total = 0;
  for (const FrameRange& piece : pieces) total += piece.count;
  if (total <= frames) return;
  const std::size_t count = std::max<std::size_t>(1, (pieces.size() * frames + total / 2) / total);
  const std::size_t shift = Random(seed).below(pieces.size());
  for (std::size_t i = 0; i < count; ++i) pieces[i] = pieces[(i * pieces.size() + shift) / count];
  pieces.resize(count);
}

struct HeardSide {
  int sample_rate = 0;
  int channels = 0;
  double duration_s = 0;
  double talk_s = 0;
  std::vector<MarkedStretch> stretches;
};

struct HeardRecording {
  std::vector<HeardSide> sides;
  std::vector<ClipFailure> failures;
  std::size_t decoded = 0;
};

class Surveyor {
 public:
  Surveyor(std::span<const Clip> clips, const SurveyOptions& options)
      : options_(options), recordings_(shuffled_recordings(clips)) {
    if (options.sampled && recordings_.size() > sampled_recordings) {
      recordings_.resize(sampled_recordings);
    }
    for (const CallRecording& recording : recordings_) {
      for (const Clip* clip : recording.clips) {
        speakers_.try_emplace(clip->speaker, speakers_.size());
      }
    }
    if (speakers_.size() < 8 || speakers_.contains("")) speakers_.clear();
  }

  std::size_t size() const { return recordings_.size(); }

  HeardRecording hear(std::size_t index) const {
    HeardRecording heard;
    const std::vector<const Clip*>& clips = recordings_[index].clips;
    std::map<std::pair<int, std::string_view>, std::vector<const Clip*>> sides;
    for (const Clip* clip : clips) {
      sides[{clip->segment.channel.value_or(-1), clip->speaker}].push_back(clip);
    }
    for (const auto& [key, own] : sides) {
      try {
        Clip side{.path = own[0]->path, .source = own[0]->source};
        int end = key.first + 1;
        for (int channel = std::max(key.first, 0); channel < std::max(end, 1); ++channel) {
          side.segment.channel = channel;
          AudioReader reader(side, !seeks_cheaply(side));
          if (key.first < 0) end = reader.channels();
          hear_side(reader, own, index, channel, heard);
        }
      } catch (const AudioError& error) {
        for (const Clip* clip : own) heard.failures.push_back({clip->id, clip->path, error.what()});
      }
    }
    // A clip is listed once, however many of its channels failed.
    std::set<std::string> listed;
    std::erase_if(heard.failures,
                  [&](const ClipFailure& each) { return !listed.insert(each.id).second; });
    return heard;
  }

 private:
  void hear_side(AudioReader& reader, std::span<const Clip* const> clips, std::size_t index,
                 int channel, HeardRecording& heard) const {
    HeardSide side{reader.sample_rate(), reader.channels()};
    const std::size_t minute = std::size_t{60} * side.sample_rate;
    std::vector<FrameRange> pieces;
    const std::vector<Segment> segments = with_margins(clips, recordings_[index], channel);
    for (std::size_t i = 0; i < clips.size(); ++i) {
      try {
        append_pieces(locate_wider(reader, clips[i]->segment, segments[i]), minute, pieces);
      } catch (const AudioError& error) {
        heard.failures.push_back({clips[i]->id, clips[i]->path, error.what()});
      }
    }
    if (pieces.empty()) return;
    if (!seeks_cheaply(*clips[0])) {
      heard.decoded += (pieces.back().start + pieces.back().count) * side.channels;
    }
    if (options_.sampled)
      thin_out(pieces, minute * sampled_minutes / size(), recordings_[index].key);
    const std::size_t group = speakers_.empty() ? index : speakers_.at(clips[0]->speaker);
    SideMeter meter(side.sample_rate, shortest_pause_s);
    for (const FrameRange& piece : pieces) {
      const Audio audio{reader.read(piece), side.sample_rate};
      side.duration_s += audio.duration_s();
      meter.add(audio.samples);
      if (!options_.listen) continue;
      options_.listen(audio, group,
                      derive_seed(derive_seed(derive_seed(0, clips[0]->id), channel), piece.start));
    }
    side.stretches = meter.finish();
    side.talk_s = meter.talk_s();
    for (MarkedStretch& stretch : side.stretches) stretch.group = group;
    heard.sides.push_back(std::move(side));
  }

  const SurveyOptions& options_;
  std::vector<CallRecording> recordings_;
  std::unordered_map<std::string_view, std::size_t> speakers_;
};

void add_recording(HeardRecording& heard, Profile& profile) {
  for (HeardSide& side : heard.sides) {
    for (MarkedStretch& stretch : side.stretches) {
      stretch.side = profile.sides;
      profile.stretches.push_back(std::move(stretch));
    }
    ++profile.sides;
    profile.sides_without_speech += side.stretches.empty();
    profile.duration_s += side.duration_s;
    profile.talk_s += side.talk_s;
    ++profile.sample_rates[side.sample_rate];
    ++profile.channels[side.channels];
  }
  profile.failures.insert(profile.failures.end(), heard.failures.begin(), heard.failures.end());
}

}  // namespace

Profile survey(std::span<const Clip> clips, const SurveyOptions& options) {
  const Surveyor surveyor(clips, options);
  Profile profile{.clips = clips.size()};
  const std::size_t batch = options.sampled ? recordings_at_a_time : surveyor.size();
  std::size_t decoded = 0;
  for (std::size_t first = 0; first < surveyor.size(); first += batch) {
    std::vector<HeardRecording> heard(std::min(batch, surveyor.size() - first));
    parallel_for(
        heard.size(), options.threads, [&](std::size_t i) { heard[i] = surveyor.hear(first + i); },
        [&](std::size_t done, std::size_t) {
          return !options.progress || options.progress(first + done, surveyor.size());
        });
    for (HeardRecording& each : heard) {
      decoded += each.decoded;
      add_recording(each, profile);
    }
    if (decoded > sampled_samples_to_decode) break;
  }
  // Where over a third hold no pause, the clips were cut tight, and the rest are no fair sample.
  if (3 * column(profile.stretches, mark::snr_db).size() < 2 * profile.stretches.size()) {
    for (MarkedStretch& stretch : profile.stretches) forget_pauses(stretch.marks);
  }
  std::ranges::sort(profile.failures, {}, &ClipFailure::id);
  return profile;
}

std::vector<std::vector<float>> sample_speech(std::span<const Clip> clips, std::size_t count,
                                              int sample_rate, int threads,
                                              std::vector<ClipFailure>& failures) {
  constexpr std::size_t seconds = 10;
  std::vector<std::pair<std::uint64_t, const Clip*>> chosen;
  for (const Clip& clip : clips) chosen.emplace_back(derive_seed(0, clip.id), &clip);
  std::ranges::stable_sort(chosen, {}, &decltype(chosen)::value_type::first);
  chosen.resize(std::min(count, chosen.size()));
  std::vector<std::vector<std::vector<float>>> found(chosen.size());
  std::vector<std::string> causes(chosen.size());
  parallel_for(chosen.size(), threads, [&](std::size_t i) {
    try {
      AudioReader reader(*chosen[i].second);
      const int rate = reader.sample_rate();
      std::vector<FrameRange> pieces;
      append_pieces(reader.locate(chosen[i].second->segment), seconds * rate, pieces);
      thin_out(pieces, seconds * rate * count / chosen.size(), chosen[i].first);
      for (const FrameRange& piece : pieces) {
        const std::vector<float> samples = reader.read(piece);
        if (find_talk(samples, rate).empty()) continue;
        found[i].push_back(badline::resample(samples, rate, sample_rate));
      }
    } catch (const AudioError& error) {
      causes[i] = error.what();
    }
  });
  // A piece of every clip comes before the second of any.
  std::vector<std::vector<float>> speech;
  for (std::size_t round = 0; round < count; ++round) {
    for (auto& pieces : found) {
      if (round < pieces.size() && speech.size() < count)
        speech.push_back(std::move(pieces[round]));
    }
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (causes[i].empty()) continue;
    failures.push_back({chosen[i].second->id, chosen[i].second->path, causes[i]});
  }
  return speech;
}

}  // namespace badline::detail::matching
