#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "clips/labels.hpp"
#include "clips/times.hpp"
#include "read/readers.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

void check_lhotse_transforms(const Value& recording) {
  const Value* transforms = recording.find("transforms");
  if (!transforms || transforms->is_null()) return;
  for (const Value& transform : transforms->list()) {
    if (transform.at("name") == "Resample") continue;  // It moves no time.
    fail("the recording has the transform {}, which only Lhotse can apply; save the cuts' audio",
         transform.at("name").to_text());
  }
}

/// Makes the row of a stretch of a recording.
class LhotseRow {
 public:
  LhotseRow(const Value& id, const Value& recording, const Value::List& channels) {
    row.map().reserve(16);
    row["id"] = id;
    check_lhotse_transforms(recording);
    for (const Value& source : recording.at("sources").list()) {
      const Value::List& held = source.at("channels").list();
      const auto place = std::ranges::find(held, channels.at(0));
      if (place == held.end()) continue;
      if (channels.size() > 1 && !std::ranges::is_permutation(channels, held)) break;
      set_source(source);
      if (channels.size() < held.size()) row[channel_field.standard()] = place - held.begin();
      row["recording_id"] = recording.at("id");
      if (!recording.find("num_samples") || recording.find("transforms")) return;
      row["sampling_rate"] = recording.at("sampling_rate");
      row[recording_samples_field] = recording.at("num_samples");
      row[recording_channels_field] = held.size();
      return;
    }
    fail("the channels {} are not one channel of a file, or all of one; pass --channel",
         Value(channels).to_json());
  }

  void set_times(double start, double duration, const Value& recording) {
    const Value* whole = recording.find("duration");
    if (start != 0 || !whole || std::abs(whole->number() - duration) > 1e-3) row["offset"] = start;
    row["duration"] = to_microsecond(duration);
    start_ = start;
  }

  void add_labels(const Value& supervision) {
    for (const char* key : {"text", "speaker", "gender", "language"}) {
      const Value* value = supervision.find(key);
      if (value && !value->is_null()) row[key] = *value;
    }
    add_words(supervision);
    add_custom(supervision);
  }

  void add_turns(std::span<const Value* const> supervisions) {
    Value listed = Value::List();
    for (const Value* supervision : supervisions) {
      listed.list().push_back(*supervision);
      add_words(*supervision);
    }
    const std::vector<Turn> turns = turns_in(&listed);
    if (turns.empty()) fail("each supervision must have a start, and a duration of 0 or more");
    set_turns(row, turns);
  }

  /// Custom fields never replace those that say where the audio is.
  void add_custom(const Value& item) {
    const Value* custom = item.find("custom");
    if (!custom || custom->is_null()) return;
    for (const auto& [key, value] : custom->map()) {
      const bool locates = key == "id" || key == "audio_filepath" || key == "offset" ||
                           key == "duration" || key == channel_field.standard();
      row[locates ? "original_" + key : key] = value;
    }
  }

  Value row = Value::Map();

 private:
  void set_source(const Value& source) {
    const std::string& type = source.at("type").string();
    if (type != "file" && type != "command") {
      fail("the audio source's type is '{}', and must be 'file' or 'command'", type);
    }
    const std::string& place = source.at("source").string();
    row["audio_filepath"] = type == "command" ? place + " |" : place;
  }

  /// Alignments count from the recording's start, even in a cut.
  void add_words(const Value& supervision) {
    const Value* alignment = supervision.find("alignment");
    const Value* aligned = alignment && alignment->is_map() ? alignment->find("word") : nullptr;
    if (!aligned) return;
    if (!row.find("words")) row["words"] = Value::List();
    for (const Value& item : aligned->list()) {
      const auto part = [&](std::size_t index, const char* key) -> const Value& {
        return item.is_list() && index < item.list().size() ? item.list()[index] : item.at(key);
      };
      const double start = part(1, "start").number() - start_;
      row["words"].list().emplace_back(
          Value::Map{{"word", part(0, "symbol")},
                     {"start", to_microsecond(start)},
                     {"end", to_microsecond(start + part(2, "duration").number())}});
    }
  }

  double start_ = 0;
};

/// The channels to hear of those that an item has, which Lhotse gives as a number or a list. None,
/// if the chosen one is not among them.
Value::List heard_channels(const Value* given, const ReadOptions& options) {
  Value::List channels =
      given && given->is_list() ? given->list() : Value::List{given ? *given : 0};
  if (channels.empty()) fail("the list of channels is empty");
  if (!options.channel) return channels;
  return Value::List(std::ranges::count(channels, Value(*options.channel)) > 0, *options.channel);
}

void read_lhotse_cut(const Value& cut, const RowReader& rows, std::vector<Clip>& clips) {
  const std::string& type = cut.at("type").string();
  if (type != "MonoCut" && type != "MultiCut" && type != "Cut") {
    fail("a {} is made only inside Lhotse; save the cuts' audio there first", type);
  }
  const Value* recording = cut.find("recording");
  if (!recording) fail("the cut has no recording, and audio is needed");
  const Value::List channels = heard_channels(cut.find("channel"), rows.options());
  if (channels.empty()) return;
  LhotseRow made(cut.at("id"), *recording, channels);
  made.set_times(cut.at("start").number(), cut.at("duration").number(), *recording);
  std::vector<const Value*> heard;
  if (const Value* supervisions = cut.find("supervisions")) {
    for (const Value& supervision : supervisions->list()) {
      if (heard_channels(supervision.find("channel"), rows.options()).empty()) continue;
      heard.push_back(&supervision);
    }
  }
  if (heard.size() == 1) made.add_labels(*heard[0]);
  if (heard.size() > 1) made.add_turns(heard);
  made.add_custom(cut);
  clips.push_back(rows.clip(std::move(made.row)));
}

void read_lhotse_recording(const Value& recording, const RowReader& rows,
                           std::vector<Clip>& clips) {
  Value all = Value::List();
  for (const Value& source : recording.at("sources").list()) {
    std::ranges::copy(source.at("channels").list(), std::back_inserter(all.list()));
  }
  const Value::List channels = heard_channels(&all, rows.options());
  if (channels.empty()) return;
  LhotseRow made(recording.at("id"), recording, channels);
  made.set_times(0, recording.at("duration").number(), recording);
  clips.push_back(rows.clip(std::move(made.row)));
}

/// The file whose name has `to` in place of `from`, if there is one.
fs::path lhotse_partner(const fs::path& path, std::string_view from, std::string_view to) {
  std::string name = path.filename();
  const std::size_t place = name.rfind(from);
  if (place == std::string::npos) return {};
  name.replace(place, from.size(), to);
  const std::string stem = name.substr(0, name.find('.', place));
  for (const std::string& partner : {name, stem + ".jsonl.gz", stem + ".jsonl", stem + ".json"}) {
    if (fs::exists(path.parent_path() / partner)) return path.parent_path() / partner;
  }
  return {};
}

/// Recordings by id, as text, which takes a fraction of the memory.
std::unordered_map<std::string, std::string> index_lhotse_recordings(ManifestFile& file) {
  using Entry = std::pair<std::string, std::string>;
  auto entries = file.map_json_rows<Entry>([](Value& row, auto& found) {
    row.at("sources");
    found.emplace_back(row.at("id").to_text(), row.to_json());
  });
  std::unordered_map<std::string, std::string> index(entries.size());
  for (Entry& entry : entries) {
    if (index.try_emplace(entry.first, std::move(entry.second)).second) continue;
    fail("{}: two recordings have the id '{}'", file.path(), entry.first);
  }
  return index;
}

/// With no manifest of recordings, each is looked for as RECORDING_ID.wav.
Value assumed_lhotse_recording(const Value& supervision) {
  const Value& id = supervision.at("recording_id");
  const Value::Map source = {{"type", "file"},
                             {"channels", heard_channels(supervision.find("channel"), {})},
                             {"source", id.to_text() + ".wav"}};
  return Value::Map{{"id", id}, {"sources", Value::List{source}}};
}

std::vector<Clip> read_lhotse_supervisions(ManifestFile& file, ManifestFile* recordings_file,
                                           const RowReader& rows) {
  std::unordered_map<std::string, std::string> recordings;
  if (recordings_file) recordings = index_lhotse_recordings(*recordings_file);
  return file.map_json_rows<Clip>([&](Value& supervision, auto& clips) {
    const Value::List channels = heard_channels(supervision.find("channel"), rows.options());
    if (channels.empty()) return;
    const std::string name = supervision.at("recording_id").to_text();
    const auto listed = recordings.find(name);
    if (recordings_file && listed == recordings.end()) {
      fail("the recording '{:.200}' is not in {}", name, recordings_file->path());
    }
    const Value recording =
        recordings_file ? Value::from_json(listed->second) : assumed_lhotse_recording(supervision);
    LhotseRow made(supervision.at("id"), recording, channels);
    if (!recordings_file && channels.size() == 1 && channels[0] != 0) {
      made.row[channel_field.standard()] = channels[0];
    }
    made.set_times(supervision.at("start").number(), supervision.at("duration").number(),
                   recording);
    made.add_labels(supervision);
    clips.push_back(rows.clip(std::move(made.row)));
  });
}

bool is_lhotse_cut(const Value& row) {
  const Value* type = row.find("type");
  return type && type->to_text().ends_with("Cut");
}

}  // namespace

bool is_lhotse_row(const Value& row, const RowReader& rows) {
  return !find_field(row, rows.audio_names()) &&
         (is_lhotse_cut(row) || row.find("sources") || row.find("recording_id"));
}

bool holds_half_of_lhotse_pair(const fs::path& path) try {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return false;
  const Value first = ManifestFile(path).first_json_row();
  return is_lhotse_row(first, RowReader({})) && !is_lhotse_cut(first);
} catch (const Error&) {
  return false;  // It is no manifest at all.
}

std::vector<Clip> read_lhotse(ManifestFile& file, const RowReader& rows) {
  // One channel may be one of a recording's files, which only the recording tells.
  rows.channel_is_chosen = true;
  const Value first = file.first_json_row();
  const auto read_each = [&](auto read) {
    return file.map_json_rows<Clip>(
        [&](Value& row, std::vector<Clip>& clips) { read(row, rows, clips); });
  };
  if (is_lhotse_cut(first)) return read_each(read_lhotse_cut);
  if (first.find("sources")) {
    const fs::path partner = lhotse_partner(file.path(), "recordings", "supervisions");
    if (partner.empty()) return read_each(read_lhotse_recording);
    ManifestFile supervisions(partner, rows.options().threads);
    return read_lhotse_supervisions(supervisions, &file, rows);
  }
  fs::path partner = rows.options().recordings;
  if (partner.empty()) partner = lhotse_partner(file.path(), "supervisions", "recordings");
  if (partner.empty()) return read_lhotse_supervisions(file, nullptr, rows);
  ManifestFile recordings(partner, rows.options().threads);
  return read_lhotse_supervisions(file, &recordings, rows);
}

}  // namespace badline::detail
