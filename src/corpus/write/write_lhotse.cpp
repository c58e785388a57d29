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

  /// One for each turn, or else one for the whole clip.
  Value::List take_supervisions() {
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
