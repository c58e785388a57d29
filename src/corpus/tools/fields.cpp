#include "corpus/tools/fields.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "corpus/batches.hpp"
#include "corpus/layouts/row.hpp"
#include "corpus/recordings.hpp"
#include "corpus/times.hpp"

namespace badline {

DialogueRule dialogue_rule_named(std::string_view name) {
  if (name == "strict") return DialogueRule::strict;
  if (name == "primary") return DialogueRule::primary;
  detail::fail("the rule for dialogues is '{}', and must be strict or primary", name);
}

namespace detail {
namespace {

const Value* find_in_any_case(const Value& row, const std::string& field) {
  if (const Value* exact = row.find(field)) return exact;
  for (const auto& [name, value] : row.map()) {
    if (same_field_name(name, field)) return &value;
  }
  return nullptr;
}

void add_field_values(const Value* value, std::vector<std::string>& values) {
  if (!value || value->is_null()) return;
  if (value->is_list()) {
    for (const Value& item : value->list()) add_field_values(&item, values);
  } else if (const std::string text = value->to_text(); !trim(text).empty()) {
    values.emplace_back(trim(text));
  }
}

std::string_view common_start(std::span<const Clip> clips, std::string Clip::*text) {
  std::string_view common = clips.front().*text;
  for (const Clip& clip : clips) {
    common = {common.begin(), std::ranges::mismatch(common, clip.*text).in1};
  }
  return common;
}

/// The first eight bytes of an id as a number that sorts as they do.
std::uint64_t leading_bytes(std::string_view id) {
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < 8; ++i) {
    bytes = bytes << 8 | (i < id.size() ? static_cast<unsigned char>(id[i]) : 0);
  }
  return bytes;
}

}  // namespace

void sort_by_id(std::vector<Clip>& clips) {
  if (std::ranges::is_sorted(clips, {}, &Clip::id)) return;
  const std::string_view common = common_start(clips, &Clip::id);
  // Small keys are sorted, and then each clip is moved once: a clip is large, and its id far away.
  std::vector<std::pair<std::uint64_t, std::size_t>> order(clips.size());
  for (std::size_t i = 0; i < clips.size(); ++i) {
    order[i] = {leading_bytes(std::string_view(clips[i].id).substr(common.size())), i};
  }
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : clips[a.second].id < clips[b.second].id;
  });
  for (std::size_t start = 0; start < order.size(); ++start) {
    if (order[start].second == start) continue;
    Clip displaced = std::move(clips[start]);
    std::size_t place = start;
    for (; order[place].second != start; place = std::exchange(order[place].second, place)) {
      clips[place] = std::move(clips[order[place].second]);
    }
    clips[place] = std::move(displaced);
    order[place].second = place;
  }
}

std::size_t common_folder_size(std::span<const Clip> clips) {
  return clips.empty() ? 0 : common_start(clips, &Clip::path).rfind('/') + 1;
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

const Value& ClipFields::row() {
  if (!row_) row_ = clip_.fields();
  return *row_;
}

std::string ClipFields::text() {
  const Value* text = row().find("text");
  return text && !text->is_null() ? text->to_text() : transcript_of(turns_in(row(), clip_));
}

std::vector<std::string> ClipFields::values(const std::string& field) {
  std::vector<std::string> values;
  if (same_field_name(field, "speaker")) {
    if (!clip_.speaker.empty()) values.push_back(clip_.speaker);
    if (!may_have_field(clip_, "turns") && !may_have_field(clip_, "speakers")) return values;
    for (Turn& turn : turns_in(row(), clip_)) {
      if (!turn.speaker.empty()) values.push_back(std::move(turn.speaker));
    }
    const Value* listed = row().find("speakers");
    if (listed && listed->is_list()) add_field_values(listed, values);
  } else if (field == "id") {
    values.push_back(clip_.id);
  } else {
    add_field_values(find_in_any_case(row(), field), values);
    if (values.empty() && same_field_name(field, "recording")) {
      add_field_values(row().find("recording_id"), values);
      if (values.empty()) values.push_back(clip_.path);
    }
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::string ClipFields::label(const std::string& field) { return join(values(field), "+"); }

void require_field(std::span<const Clip> clips, const std::string& field) {
  const auto lacks = [&](const Clip& clip) { return ClipFields(clip).values(field).empty(); };
  if (clips.empty() || !std::ranges::all_of(clips, lacks)) return;
  std::vector<std::string> known = {"recording"};
  const Value first = clips[0].fields();
  for (const auto& entry : first.map()) {
    if (entry.first != field) known.push_back(entry.first);
  }
  fail("no clip has a value for '{}'; {}", field, suggest(field, known));
}

std::vector<std::string> primary_speakers(std::span<const Clip> clips, int threads) {
  std::vector<std::string> primary(clips.size());
  std::vector<std::string> recordings(clips.size());
  std::vector<std::vector<Turn>> turns(clips.size());
  parallel_batches(clips.size(), threads, [&](std::size_t i) {
    ClipFields fields(clips[i]);
    primary[i] = fields.label("primary_speaker");
    recordings[i] = fields.label("recording");
    turns[i] = turns_in(fields.row(), clips[i]);
    if (turns[i].empty()) turns[i] = {{clips[i].speaker, 0, clips[i].duration_s.value_or(1)}};
  });
  std::unordered_map<std::string_view, std::map<std::string_view, double>> spoken_s;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    auto& speakers = spoken_s[recordings[i]];
    for (const Turn& turn : turns[i]) {
      if (!turn.speaker.empty()) speakers[turn.speaker] += turn.end - turn.start;
    }
  }
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const auto& speakers = spoken_s.at(recordings[i]);
    const auto most = std::ranges::max_element(speakers, {}, [](auto& s) { return s.second; });
    if (primary[i].empty() && most != speakers.end()) primary[i] = most->first;
  }
  return primary;
}

void check_dialogue_rule(DialogueRule rule, const std::string& field) {
  if (rule == DialogueRule::primary && !same_field_name(field, "speaker")) {
    fail("the rule 'primary' is about speakers, and the split is by '{}'", field);
  }
}

std::vector<std::string> load_each(std::span<const Clip> clips, int threads,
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
  return causes;
}

Value::List unreadable_list(std::span<const Clip> clips, std::span<const std::string> causes) {
  Value::List list;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    if (causes[i].empty()) continue;
    list.emplace_back(
        Value::Map{{"id", clips[i].id}, {"path", clips[i].path}, {"cause", causes[i]}});
  }
  return list;
}

Value labels_by_field(std::span<const std::string> fields, std::span<const std::string> labels) {
  Value named = Value::Map();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    named[fields[i]] = labels[i].empty() ? Value() : Value(labels[i]);
  }
  return named;
}

}  // namespace detail
}  // namespace badline
