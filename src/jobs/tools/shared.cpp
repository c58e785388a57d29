#include "tools/shared.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "audio/recordings.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "clips/labels.hpp"
#include "normalize/unicode.hpp"

namespace badline {

DialogueRule dialogue_rule_named(std::string_view name) {
  if (name == "strict") return DialogueRule::strict;
  if (name == "primary") return DialogueRule::primary;
  detail::fail("the rule for dialogues is '{}', and must be strict or primary", name);
}

namespace detail {
namespace {

/// One spelling for what differs only in spaces, in how its accents are stored, or as 7.0 and 7 do.
std::string plain_spelling(std::string_view given) {
  std::string name = composed(single_spaced(given));
  const std::size_t point = name.find_first_not_of("0123456789");
  const bool is_whole = point > 0 && point < name.size() - 1 && name[point] == '.' &&
                        name.find_first_not_of('0', point + 1) == name.npos;
  if (is_whole) name.erase(point);
  return name;
}

void add_field_values(const Value* value, std::vector<std::string>& values) {
  if (!value || value->is_null()) return;
  if (value->is_list()) {
    for (const Value& item : value->list()) add_field_values(&item, values);
  } else if (const std::string text = value->to_text(); !trim(text).empty()) {
    values.emplace_back(trim(text));
  }
}

}  // namespace

void sort_by_id(std::vector<Clip>& clips) { std::ranges::sort(clips, {}, &Clip::id); }

std::size_t common_folder_size(std::span<const Clip> clips) {
  std::string_view common = clips.empty() ? std::string_view() : clips.front().path;
  for (const Clip& clip : clips) {
    common = {common.begin(), std::ranges::mismatch(common, clip.path).in1};
  }
  return common.rfind('/') + 1;
}

void measure_durations(std::span<Clip> clips, int threads) {
  std::vector<Clip*> unknown;
  for (Clip& clip : clips) {
    if (clip.segment.duration_s) clip.duration_s = clip.segment.duration_s;
    if (!clip.duration_s) unknown.push_back(&clip);
  }
  parallel_for(unknown.size(), threads, [&](std::size_t i) {
    try {
      unknown[i]->duration_s = duration_of(*unknown[i]);
    } catch (const AudioError& error) {
      fail<AudioError>("the duration of '{}' is not stated, and its audio cannot tell it: {}",
                       unknown[i]->id, error.what());
    }
  });
}

double hours_of(std::span<const Clip> clips) {
  double seconds = 0;
  for (const Clip& clip : clips) seconds += clip.duration_s.value_or(0);
  return seconds / seconds_per_hour;
}

void require_not_negative(const char* name, std::optional<double> number) {
  if (number && !(*number >= 0 && std::isfinite(*number))) {
    fail("{} is {}, and must be 0 or more", name, *number);
  }
}

std::vector<std::string> field_values(const Clip& clip, const std::string& field) {
  std::vector<std::string> values;
  if (same_field_name(field, "speaker")) {
    if (!clip.speaker.empty()) values.push_back(clip.speaker);
    for (const Turn& turn : checked_turns(clip)) {
      if (!turn.speaker.empty()) values.push_back(turn.speaker);
    }
    const Value row = may_hold_a_list(clip) ? clip.fields() : Value::Map();
    const Value* listed = find_field(row, "speakers");
    if (listed && listed->is_list()) add_field_values(listed, values);
    for (std::string& value : values) value = plain_spelling(value);
    std::erase(values, "");
  } else if (same_field_name(field, "id")) {
    values.push_back(clip.id);
  } else {
    const Value row = clip.fields();
    add_field_values(find_field(row, field), values);
    if (values.empty() && same_field_name(field, "recording")) {
      add_field_values(find_field(row, "recording_id"), values);
      if (values.empty()) values.push_back(clip.path);
    }
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::string field_label(const Clip& clip, const std::string& field) {
  return join(field_values(clip, field), "+");
}

GroupValues group_values(const Clip& clip, std::span<const std::string> fields) {
  GroupValues group;
  for (const std::string& field : fields) {
    std::string value = field_label(clip, field);
    group.emplace_back(field, value.empty() ? std::nullopt : std::optional(std::move(value)));
  }
  return group;
}

void require_field(std::span<const Clip> clips, const std::string& field) {
  const auto lacks = [&](const Clip& clip) { return field_values(clip, field).empty(); };
  if (clips.empty() || !std::ranges::all_of(clips, lacks)) return;
  std::vector<std::string> known = {"recording"};
  const Value first = clips[0].fields();
  for (const auto& entry : first.map()) {
    if (entry.first != field) known.push_back(entry.first);
  }
  fail("no clip has a value for '{}'; {}", field, suggest(field, known));
}

SplitValues split_values(std::span<const Clip> clips, const std::string& field, DialogueRule rule,
                         int threads) {
  if (rule == DialogueRule::strict)
    return [=](std::size_t i) { return field_values(clips[i], field); };
  std::vector<std::string> recordings(clips.size());
  parallel_batches(clips.size(), threads,
                   [&](std::size_t i) { recordings[i] = field_label(clips[i], "recording"); });
  std::unordered_map<std::string, std::map<std::string, double>> spoken_s;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    auto& speakers = spoken_s[recordings[i]];
    for (const Turn& turn : checked_turns(clips[i]))
      speakers[plain_spelling(turn.speaker)] += turn.end - turn.start;
    if (clips[i].turns.empty())
      speakers[plain_spelling(clips[i].speaker)] += clips[i].duration_s.value_or(1);
    speakers.erase("");
  }
  return
      [clips, recordings = std::move(recordings), spoken_s = std::move(spoken_s)](std::size_t i) {
        std::string primary = plain_spelling(field_label(clips[i], "primary_speaker"));
        const auto& speakers = spoken_s.at(recordings[i]);
        const auto most = std::ranges::max_element(speakers, {}, [](auto& s) { return s.second; });
        if (primary.empty() && most != speakers.end()) primary = most->first;
        return std::vector(primary.empty() ? 0 : 1, primary);
      };
}

void check_dialogue_rule(DialogueRule rule, const std::string& field) {
  if (rule == DialogueRule::primary && !same_field_name(field, "speaker")) {
    fail("the rule 'primary' is about speakers, and the split is by '{}'", field);
  }
}

std::vector<ClipFailure> load_each(std::span<const Clip> clips, int threads,
                                   const Progress& progress,
                                   const std::function<void(std::size_t, Audio&)>& use) {
  const std::vector<std::size_t> order = loading_order(clips);
  std::vector<std::string> causes(clips.size());
  const auto load_one = [&](std::size_t place) {
    const std::size_t i = order[place];
    try {
      Audio audio = load(clips[i]);
      if (audio.samples.empty()) fail<AudioError>("{}: it holds no audio", clips[i].path);
      use(i, audio);
    } catch (const AudioError& error) {
      causes[i] = error.what();
    }
  };
  parallel_for(clips.size(), threads, load_one, progress);
  std::vector<ClipFailure> failures;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    if (!causes[i].empty()) failures.push_back({clips[i].id, clips[i].path, causes[i]});
  }
  return failures;
}

}  // namespace detail
}  // namespace badline
