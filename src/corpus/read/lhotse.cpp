#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "clips/labels.hpp"
#include "clips/times.hpp"
#include "read/readers.hpp"
#include "storage/tar.hpp"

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
    fail("the channels {} are not one channel of a file, or all of one; pass {}",
         Value(channels).to_json(), option("channel"));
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

  /// Keeps the supervisions themselves, if they say more than the row does. All their times then
  /// count from the clip's start, which is at `start_s` on their own clock.
  void keep_supervisions(std::span<const Value* const> supervisions, double start_s) {
    Value::List kept;
    bool says_more = supervisions.size() > 1;
    for (const Value* given : supervisions) {
      Value& supervision = kept.emplace_back(*given);
      supervision.erase("recording_id");
      const double own_start_s = to_microsecond(given->at("start").number() - start_s);
      supervision["start"] = own_start_s;
      const Value* id = given->find("id");
      says_more |= own_start_s != 0 || (id && *id != row["id"]) || given->find("custom") ||
                   std::abs(given->at("duration").number() - row["duration"].number()) > 1e-3;
      Value* alignment = supervision.find("alignment");
      if (!alignment || !alignment->is_map()) continue;
      for (auto& [kind, items] : alignment->map()) {
        for (Value& item : items.list()) {
          item = aligned_item(item);
          says_more |= kind != "word" || item.find("score");
        }
      }
    }
    if (says_more) row["supervisions"] = std::move(kept);
  }

  /// Custom fields never replace those that say where the audio is.
  void add_custom(const Value& item) {
    const Value* custom = item.find("custom");
    if (!custom || custom->is_null()) return;
    for (const auto& [key, value] : custom->map()) {
      const bool locates = key == "id" || key == "audio_filepath" || key == "offset" ||
                           key == "duration" || key == "channel" || key == channel_field.standard();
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
  Value aligned_item(const Value& item) const {
    const auto part = [&](std::size_t index, const char* key) -> const Value& {
      return item.is_list() && index < item.list().size() ? item.list()[index] : item.at(key);
    };
    Value made = Value::Map{{"symbol", part(0, "symbol")},
                            {"start", to_microsecond(part(1, "start").number() - start_)},
                            {"duration", part(2, "duration").number()}};
    const bool has_score = item.is_list() ? item.list().size() > 3 : item.find("score") != nullptr;
    if (has_score && !part(3, "score").is_null()) made["score"] = part(3, "score");
    return made;
  }

  void add_words(const Value& supervision) {
    const Value* alignment = supervision.find("alignment");
    const Value* aligned = alignment && alignment->is_map() ? alignment->find("word") : nullptr;
    if (!aligned) return;
    if (!row.find("words")) row["words"] = Value::List();
    for (const Value& given : aligned->list()) {
      const Value item = aligned_item(given);
      const double start = item.at("start").number();
      row["words"].list().emplace_back(
          Value::Map{{"word", item.at("symbol")},
                     {"start", start},
                     {"end", to_microsecond(start + item.at("duration").number())}});
    }
  }

  double start_ = 0;
};

/// The channels to hear of those that an item has, which Lhotse gives as a number or a list. None,
/// if the chosen one is not among them.
Value::List heard_channels(const Value* given, std::optional<int> chosen) {
  Value::List channels =
      given && given->is_list() ? given->list() : Value::List{given ? *given : 0};
  if (channels.empty()) fail("the list of channels is empty");
  if (!chosen) return channels;
  return Value::List(std::ranges::count(channels, Value(*chosen)) > 0, *chosen);
}

/// Calls `hear(id, channels, chosen)` for each clip that the options make of an item.
template <class Hear>
void for_each_hearing(const Value& item, const Value* given, const ReadOptions& options,
                      const Hear& hear) {
  const Value::List channels = heard_channels(given, options.channel);
  if (channels.empty()) return;
  if (!options.each_channel || channels.size() == 1) {
    return hear(item.at("id"), channels, options.channel);
  }
  for (const Value& channel : channels) {
    hear(item.at("id").to_text() + '#' + channel.to_text(), Value::List{channel},
         std::optional(static_cast<int>(channel.integer())));
  }
}

/// A Shar folder has the audio of cuts.N.jsonl.gz in recording.N.tar, under the cuts' ids.
void find_in_shar(Value& cut, const fs::path& cuts) {
  Value* recording = cut.find("recording");
  Value* sources = recording && recording->is_map() ? recording->find("sources") : nullptr;
  if (!sources || sources->list().size() != 1 || sources->list()[0].at("type") != "shar") return;
  const fs::path number = without_gz(cuts).stem().extension();
  const fs::path path = fs::absolute(cuts).replace_filename("recording" + number.string() + ".tar");
  const std::string id = cut.at("id").to_text();
  try {
    const TarArchive archive(path);
    for (const char* extension : {".flac", ".wav", ".mp3", ".opus", ".ogg"}) {
      if (!archive.members().contains(id + extension)) continue;
      sources->list()[0]["type"] = "file";
      sources->list()[0]["source"] = fmt::format("{}/{}{}", path.string(), id, extension);
      return;
    }
  } catch (const AudioError& error) {
    fail("{}: {}", path.string(), error.what());
  }
  fail("{} has no audio for the cut '{:.200}'", path.string(), id);
}

void read_lhotse_cut(const Value& cut, const RowReader& rows, std::vector<Clip>& clips) {
  const std::string& type = cut.at("type").string();
  if (type != "MonoCut" && type != "MultiCut" && type != "Cut") {
    fail("a {} is made only inside Lhotse; save the cuts' audio there first", type);
  }
  const Value* recording = cut.find("recording");
  if (!recording) fail("the cut has no recording, and audio is needed");
  const auto hear = [&](const Value& id, const Value::List& channels, std::optional<int> chosen) {
    LhotseRow made(id, *recording, channels);
    made.set_times(cut.at("start").number(), cut.at("duration").number(), *recording);
    std::vector<const Value*> heard;
    if (const Value* supervisions = cut.find("supervisions")) {
      for (const Value& supervision : supervisions->list()) {
        if (heard_channels(supervision.find("channel"), chosen).empty()) continue;
        heard.push_back(&supervision);
      }
    }
    if (heard.size() == 1) made.add_labels(*heard[0]);
    if (heard.size() > 1) made.add_turns(heard);
    made.add_custom(cut);
    made.keep_supervisions(heard, 0);
    clips.push_back(rows.clip(std::move(made.row)));
  };
  for_each_hearing(cut, cut.find("channel"), rows.options(), hear);
}

void read_lhotse_recording(const Value& recording, const RowReader& rows,
                           std::vector<Clip>& clips) {
  Value all = Value::List();
  for (const Value& source : recording.at("sources").list()) {
    std::ranges::copy(source.at("channels").list(), std::back_inserter(all.list()));
  }
  for_each_hearing(recording, &all, rows.options(),
                   [&](const Value& id, const auto& channels, auto) {
                     LhotseRow made(id, recording, channels);
                     made.set_times(0, recording.at("duration").number(), recording);
                     clips.push_back(rows.clip(std::move(made.row)));
                   });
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
    const std::string name = supervision.at("recording_id").to_text();
    const auto listed = recordings.find(name);
    if (recordings_file && listed == recordings.end()) {
      fail("the recording '{:.200}' is not in {}", name, recordings_file->path());
    }
    const Value recording =
        recordings_file ? Value::from_json(listed->second) : assumed_lhotse_recording(supervision);
    const auto hear = [&](const Value& id, const Value::List& channels, std::optional<int>) {
      LhotseRow made(id, recording, channels);
      if (!recordings_file && channels.size() == 1 && channels[0] != 0) {
        made.row[channel_field.standard()] = channels[0];
      }
      const double start_s = supervision.at("start").number();
      made.set_times(start_s, supervision.at("duration").number(), recording);
      made.add_labels(supervision);
      made.keep_supervisions(std::array{&std::as_const(supervision)}, start_s);
      clips.push_back(rows.clip(std::move(made.row)));
    };
    for_each_hearing(supervision, supervision.find("channel"), rows.options(), hear);
  });
}

bool is_lhotse_cut(const Value& row) {
  const Value* type = row.find("type");
  return type && type->to_text().ends_with("Cut");
}

}  // namespace

fs::path shar_cuts_of(const fs::path& archive) {
  if (archive.stem().stem() != "recording" || archive.extension() != ".tar") return {};
  for (const char* ending : {".jsonl.gz", ".jsonl"}) {
    fs::path cuts = archive.parent_path() / ("cuts" + archive.stem().extension().string() + ending);
    if (std::error_code absent; fs::exists(cuts, absent)) return cuts;
  }
  return {};
}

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
  rows.layout_is_exact = true;
  const Value first = file.first_json_row();
  if (is_lhotse_cut(first)) {
    return file.map_json_rows<Clip>([&](Value& cut, std::vector<Clip>& clips) {
      find_in_shar(cut, file.path());
      read_lhotse_cut(cut, rows, clips);
    });
  }
  if (first.find("sources")) {
    const fs::path partner = lhotse_partner(file.path(), "recordings", "supervisions");
    if (partner.empty()) {
      return file.map_json_rows<Clip>(
          [&](Value& row, std::vector<Clip>& clips) { read_lhotse_recording(row, rows, clips); });
    }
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
