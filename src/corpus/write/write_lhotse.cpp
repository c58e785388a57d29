#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "clips/labels.hpp"
#include "clips/times.hpp"
#include "read/readers.hpp"
#include "write/writers.hpp"

namespace badline::detail {
namespace {

/// Moves a row's `words` into Lhotse's form, if they hold nothing that it has no place for.
Value take_alignment(const Clip& clip, Value& fields) {
  const Value* listed = fields.find("words");
  const auto is_plain = [](const Value& item) {
    return item.map().size() == 3 && item.find("word");
  };
  if (!listed || !listed->is_list() || listed->list().size() != clip.words.size() ||
      !std::ranges::all_of(listed->list(), is_plain)) {
    return {};
  }
  Value::List items;
  for (const Word& word : clip.words) {
    items.emplace_back(Value::List{word.text, to_microsecond(clip.segment.offset_s + word.start),
                                   to_microsecond(word.end - word.start), Value()});
  }
  fields.erase("words");
  return Value::Map{{"word", std::move(items)}};
}

class LhotseCut {
 public:
  /// With no `shape`, it is found from the clip.
  LhotseCut(const Clip& clip, const std::string& recording_id,
            const std::optional<RecordingShape>& shape)
      : clip_(clip),
        recording_id_(recording_id),
        fields_(clip.fields()),
        shape_(shape ? *shape : RecordingShape::of(clip, fields_)) {
    for (int channel = 0; channel < shape_.channels; ++channel) all_channels_.emplace_back(channel);
    const bool is_mono = clip.segment.channel || shape_.channels == 1;
    channel_ = is_mono ? Value(clip.segment.channel.value_or(0)) : Value(all_channels_);
  }

  Value make() {
    Value cut = Value::Map{{"id", clip_.id},
                           {"start", clip_.segment.offset_s},
                           {"duration", shape_.duration_s(clip_)},
                           {"channel", channel_}};
    cut["supervisions"] = take_supervisions();
    cut["recording"] = recording();
    for (const char* held :
         {"id", "audio_filepath", "offset", "duration", "sampling_rate",
          channel_field.standard().c_str(), recording_samples_field, recording_channels_field}) {
      fields_.erase(held);
    }
    if (const Value* name = fields_.find("recording_id"); name && *name == recording_id_) {
      fields_.erase("recording_id");
    }
    if (!fields_.map().empty()) cut["custom"] = std::move(fields_);
    cut["type"] = channel_.is_list() ? "MultiCut" : "MonoCut";
    return cut;
  }

 private:
  Value recording() const {
    const std::string command = printing_command(clip_);
    const Value::Map source = {
        {"type", command.empty() ? "file" : "command"},
        {"channels", all_channels_},
        {"source", command.empty() ? std::filesystem::absolute(clip_.path).string() : command}};
    return Value::Map{{"id", recording_id_},
                      {"sources", Value::List{source}},
                      {"sampling_rate", shape_.sample_rate},
                      {"num_samples", shape_.samples},
                      {"duration", shape_.duration_s()},
                      {"channel_ids", all_channels_}};
  }

  Value supervision(const std::string& id, double start, double duration) const {
    return Value::Map{{"id", id},
                      {"recording_id", recording_id_},
                      {"start", start},
                      {"duration", duration},
                      {"channel", channel_}};
  }

  /// Whether the supervisions that the clip was read from still say what it does.
  bool has_true_supervisions() const {
    const Value* kept = fields_.find("supervisions");
    const std::vector<Turn> turns = turns_in(kept);
    if (turns.empty() || !kept->list()[0].find("id")) return false;
    if (turns.size() > 1)
      return std::ranges::equal(turns, clip_.turns, [](const Turn& a, const Turn& b) {
        return a.speaker == b.speaker && a.text == b.text && std::abs(a.start - b.start) < 1e-4 &&
               std::abs(a.end - b.end) < 1e-4;
      });
    return turns[0].text == clip_.text.value_or("") && turns[0].speaker == clip_.speaker;
  }

  void restore_alignment(Value& alignment) const {
    for (auto& entry : alignment.map()) {
      for (Value& item : entry.second.list()) {
        const Value* score = item.find("score");
        item = Value::List{item.at("symbol"),
                           to_microsecond(clip_.segment.offset_s + item.at("start").number()),
                           item.at("duration"), score ? *score : Value()};
      }
    }
  }

  Value::List take_own_supervisions() {
    Value::List supervisions = std::move(fields_["supervisions"].list());
    // A copy of a cut adds to its id, and so to those of its supervisions.
    const std::string original = label_of(fields_.find("copy_of")).value_or(clip_.id);
    const std::string ending = clip_.id.substr(std::min(original.size(), clip_.id.size()));
    const auto drop_fields_of = [&](const Value& held) {
      std::erase_if(fields_.map(), [&](const auto& entry) {
        const Value* own = held.find(entry.first);
        return own && *own == entry.second;
      });
    };
    for (Value& each : supervisions) {
      each["id"] = each.at("id").to_text() + ending;
      each["recording_id"] = recording_id_;
      if (!channel_.is_list() || !each.find("channel")) each["channel"] = channel_;
      if (Value* alignment = each.find("alignment"); alignment && alignment->is_map()) {
        restore_alignment(*alignment);
        if (alignment->find("word")) fields_.erase("words");
      }
      drop_fields_of(each);
      if (const Value* custom = each.find("custom");
          custom && custom->is_map() && supervisions.size() == 1)
        drop_fields_of(*custom);
    }
    for (const char* key : {"supervisions", "turns"}) fields_.erase(key);
    if (clip_.text == transcript_of(clip_.turns)) fields_.erase("text");
    return supervisions;
  }

  /// Those that it was read from; or one for each turn; or else one for the whole clip.
  Value::List take_supervisions() {
    if (has_true_supervisions()) return take_own_supervisions();
    Value::List supervisions;
    if (const std::vector<Turn>& turns = checked_turns(clip_); turns.size() > 1) {
      for (const Turn& turn : turns) {
        Value& made = supervisions.emplace_back(
            supervision(fmt::format("{}-{}", clip_.id, supervisions.size()), turn.start,
                        to_microsecond(turn.end - turn.start)));
        made["text"] = turn.text;
        if (!turn.speaker.empty()) made["speaker"] = turn.speaker;
      }
      if (*find_field(fields_, "turns") == turns_field(turns)) fields_.erase("turns");
      return supervisions;
    }
    Value whole = supervision(clip_.id, 0, shape_.duration_s(clip_));
    for (const char* key : {"text", "language", "speaker", "gender"}) {
      const Value* value = fields_.find(key);
      if (value && !value->is_null()) whole[key] = value->to_text();
      fields_.erase(key);
    }
    if (Value words = take_alignment(clip_, fields_); !words.is_null()) {
      whole["alignment"] = std::move(words);
    }
    supervisions.push_back(std::move(whole));
    return supervisions;
  }

  const Clip& clip_;
  const std::string& recording_id_;
  Value fields_;
  RecordingShape shape_;
  Value::List all_channels_;
  Value channel_;
};

}  // namespace

void write_lhotse(std::span<const Clip> clips, const std::filesystem::path& path, int threads) {
  const std::vector<RecordingGroup> recordings = group_by_recording(clips, false, threads);
  std::vector<std::optional<RecordingShape>> shapes(recordings.size());
  std::vector<std::size_t> recording_of(clips.size());
  parallel_for(recordings.size(), threads, [&](std::size_t r) {
    const Clip& first = clips[recordings[r].clips[0]];
    if (recordings[r].clips.size() > 1) shapes[r] = RecordingShape::of(first, first.fields());
    for (const std::size_t i : recordings[r].clips) recording_of[i] = r;
  });
  write_json_lines(path, clips.size(), threads, [&](std::size_t i) {
    return LhotseCut(clips[i], recordings[recording_of[i]].name, shapes[recording_of[i]]).make();
  });
}

}  // namespace badline::detail
