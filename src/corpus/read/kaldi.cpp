#include <map>

#include "base/parallel.hpp"
#include "clips/times.hpp"
#include "read/keyed_lines.hpp"
#include "read/readers.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

class KaldiFolder {
 public:
  explicit KaldiFolder(const fs::path& folder)
      : recordings_(folder / "wav.scp"),
        segments_(folder / "segments"),
        lengths_(folder / "reco2dur"),
        genders_(folder / "spk2gender") {
    const std::map<std::string, std::string> field_of = {
        {"spk", "speaker"}, {"dur", "duration"}, {"lang", "language"}};
    if (!is_segmented() && fs::exists(folder / "segments"))
      fail("{}: it is empty", segments_.path());
    columns_.try_emplace("text", folder / "text");
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename();
      if (!name.starts_with("utt2") || entry.path().has_extension()) continue;
      if (name == "utt2dur" && segments_tell_durations()) continue;
      const auto known = field_of.find(name.substr(4));
      columns_.try_emplace(known == field_of.end() ? name.substr(4) : known->second, entry.path());
    }
    const KeyedLines& text = columns_.at("text");
    for (const KeyedLines::Entry& said : text.entries()) {
      if (utterances().find(said.key)) continue;
      fail("{}:{}: '{:.200}' is not in {}", text.path(), said.line, said.key, utterances().path());
    }
  }

  bool is_segmented() const { return !segments_.entries().empty(); }
  const KeyedLines& utterances() const { return is_segmented() ? segments_ : recordings_; }

  Value row(const KeyedLines::Entry& utterance) const {
    Value row = Value::Map();
    row.map().reserve(columns_.size() + 7);
    row["id"] = utterance.key;
    row["audio_filepath"] = utterance.value;
    if (is_segmented()) {
      add_segment(utterance.value, row);
    } else if (const auto length = lengths_.find(utterance.key)) {
      row["duration"] = length->value;
    }
    for (const auto& [field, column] : columns_) {
      const auto entry = column.find(utterance.key);
      if (entry && !row.find(field)) row[field] = entry->value;
    }
    if (const Value* speaker = row.find("speaker")) {
      if (const auto gender = genders_.find(speaker->string())) row["gender"] = gender->value;
    }
    return row;
  }

 private:
  bool segments_tell_durations() const {
    for (const KeyedLines::Entry& segment : segments_.entries()) {
      std::string_view words = segment.value;
      take_word(words);
      take_word(words);
      if (words.starts_with('-')) return false;  // It runs to the recording's end.
    }
    return is_segmented();
  }

  void add_segment(std::string_view words, Value& row) const {
    const std::string_view name = take_word(words);
    const auto start = parse_number(take_word(words));
    const auto end = parse_number(take_word(words));
    if (!start || !end || (end <= start && end != -1)) {
      fail("a segment is ID RECORDING START END, in seconds, with END after START or -1");
    }
    const auto recording = recordings_.find(name);
    if (!recording) fail("the recording '{:.200}' is not in wav.scp", name);
    row["audio_filepath"] = recording->value;
    row["offset"] = *start;
    if (end != -1) row["duration"] = to_microsecond(*end - *start);
    row["recording_id"] = name;
    if (!words.empty()) row[channel_field.standard()] = words;
  }

  KeyedLines recordings_;
  KeyedLines segments_;
  KeyedLines lengths_;
  KeyedLines genders_;
  std::map<std::string, KeyedLines> columns_;
};

}  // namespace

std::vector<Clip> read_kaldi(const fs::path& folder, const RowReader& rows) {
  const KaldiFolder kaldi(folder);
  const std::vector<KeyedLines::Entry>& utterances = kaldi.utterances().entries();
  std::vector<Clip> clips(utterances.size());
  parallel_batches(clips.size(), rows.options().threads, [&](std::size_t i) {
    at_line(kaldi.utterances().path(), utterances[i].line,
            [&] { clips[i] = rows.clip(kaldi.row(utterances[i])); });
  });
  resolve_paths(clips, folder / "wav.scp", rows.options());
  return clips;
}

}  // namespace badline::detail
