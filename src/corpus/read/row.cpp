#include "read/row.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "audio/audio_file.hpp"
#include "audio/column_option.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "clips/labels.hpp"

namespace badline::detail {
namespace {

/// The duration of a clip whose row is yet to be read at its file's rate.
constexpr double awaits_rate = -1;

std::optional<int> side_named(const Value& value) {
  const std::string side = ascii_lower(value.to_text());
  if (side == "a" || side == "left") return 0;
  if (side == "b" || side == "right") return 1;
  return std::nullopt;
}

int channel_in_field(const Value& value) {
  if (const auto side = side_named(value)) return *side;
  const double number = number_in_field(value).value_or(-1);
  if (number < 0 || number > 1023 || number != static_cast<int>(number)) {
    fail("the channel is {:.80}, and must be a number from 0, or A or B", value.to_json());
  }
  return static_cast<int>(number);
}

std::optional<double> numbered_channel(const Clip& clip) {
  if (clip.segment.channel || ascii_lower(clip.row).find("\"channel\"") == std::string::npos)
    return std::nullopt;
  const Value row = clip.fields();
  const Value* channel = find_field(row, "channel");
  return channel ? number_in_field(*channel) : std::nullopt;
}

/// A `channel` of A or B on a mono file only tells which side that file holds.
void keep_mono_files_whole(std::span<Clip> clips, int threads) {
  std::map<std::string_view, std::vector<Clip*>> by_file;
  for (Clip& clip : clips) {
    if (!clip.segment.channel || clip.source != AudioSource::file) continue;
    const Value row = clip.fields();
    const Value* side = find_field(row, "channel");
    if (side && side_named(*side) && !find_field(row, channel_field))
      by_file[clip.path].push_back(&clip);
  }
  std::vector<const std::vector<Clip*>*> files;
  files.reserve(by_file.size());
  for (const auto& entry : by_file) files.push_back(&entry.second);
  parallel_for(files.size(), threads, [&](std::size_t i) {
    try {
      if (AudioReader({.path = files[i]->front()->path}, true).channels() > 1) return;
    } catch (const AudioError&) {
      return;  // Its clips fail by name when they are read.
    }
    for (Clip* clip : *files[i]) clip->segment.channel.reset();
  });
}

/// The clips of each file that several rows name, in the order of their paths.
std::vector<std::vector<Clip*>> clips_sharing_files(std::span<Clip> clips) {
  std::vector<std::pair<std::size_t, Clip*>> hashed;
  hashed.reserve(clips.size());
  for (Clip& clip : clips) hashed.emplace_back(std::hash<std::string>()(clip.path), &clip);
  std::ranges::sort(hashed);
  std::vector<std::vector<Clip*>> groups;
  for (std::size_t i = 1; i < hashed.size(); ++i) {
    const auto& [hash, earlier] = hashed[i - 1];
    if (hash != hashed[i].first || earlier->path != hashed[i].second->path) continue;
    if (groups.empty() || groups.back().back() != earlier) groups.push_back({earlier});
    groups.back().push_back(hashed[i].second);
  }
  std::ranges::sort(groups, {}, [](const auto& group) { return std::string_view(group[0]->path); });
  return groups;
}

}  // namespace

bool is_skipped_row(const Value& row) {
  const Value* skip = row.find("_skipme");
  return skip && !is_blank_field(*skip) && *skip != Value(false) && *skip != Value(0);
}

/// Puts the field under its standard name, and returns it unless it is absent or blank. Another
/// spelling of that name is replaced; another word stays, beside a copy.
Value* RowReader::Column::take(Value& row) const {
  const Value* found = find_field(row, names);
  Value* taken = nullptr;
  if (!found && !chosen) return nullptr;
  for (auto& [name, value] : row.map()) {
    if (!same_field_name(name, standard)) continue;
    if (&value == found) {
      name = standard;
      taken = &value;
    } else if (chosen) {
      name = "original_" + standard;
    }
  }
  if (!found) return nullptr;
  if (chosen) seen = true;
  if (!taken) taken = &row.map().emplace_back(standard, Value(*found)).second;
  return is_blank_field(*taken) ? nullptr : taken;
}

std::string RowReader::Column::label(Value& row) const {
  const Value* value = take(row);
  std::optional<std::string> text = label_of(value);
  if (value && !text) fail("'{}' is {:.80}, and must be text", standard, value->to_json());
  return std::move(text).value_or("");
}

void RowReader::Column::set_seconds(Value& row, std::optional<double> seconds) const {
  const Value* stated = take(row);
  if (seconds && (!stated || *stated != *seconds)) row[standard] = *seconds;
}

RowReader::RowReader(const ReadOptions& options) : options_(options) {
  if (options.channel && options.each_channel) fail("ask for one channel or for each, not both");
  const auto columns = columns_of(*this);
  for (const auto& [option, given] : options.columns) {
    const auto* found = std::ranges::find(columns, ascii_lower(option), &Column::option);
    if (found == columns.end()) {
      std::vector<std::string> known(columns.size());
      std::ranges::transform(columns, known.begin(), &Column::option);
      fail("a column is given for '{}', which is no field; {}", option, suggest(option, known));
    }
    Column* const column = *found;
    auto* const time = column == &offset_     ? &time_columns_.offset
                       : column == &end_      ? &time_columns_.end
                       : column == &duration_ ? &time_columns_.duration
                                              : nullptr;
    std::string name = time ? time->emplace(TimeColumn::parse(given)).name : given;
    if (!name.empty() && name[0] != '0' && name.find_first_not_of("0123456789") == name.npos) {
      name.insert(0, "column_");
      counts_columns_ |= column == &audio_;
    }
    if (time && *time) (*time)->name = name;
    column->chosen = true;
    column->names.names.assign(name.empty() ? 0 : 1, name);
    column->seen = name.empty() || (column == &offset_ && name == "0");
  }
}

bool RowReader::names_start(std::string_view column) const {
  const auto name = time_named(column);
  return offset_.names.rank(column) >= 0 || (name && name->role <= TimeName::start);
}

void RowReader::read_audio(Value& row, Clip& clip) const {
  Value* named = audio_.take(row);
  // As Hugging Face exports it.
  if (named && named->is_map() && named->find("path")) *named = named->at("path");
  if (!named || is_blank_field(*named)) {
    fail("the row names no audio; call its column one of: {}", join(audio_.names.names));
  }
  if (!named->is_string() && !named->is_number()) {
    fail("the audio is {:.80}, and must be the path of one file", named->to_json());
  }
  clip.path = named->to_text();
  if (clip.path.find('\0') != std::string::npos) fail("the audio path holds a NUL character");
  // SpeechBrain's name for where relative paths start.
  for (const std::string_view root : {"{data_root}/", "$data_root/"}) {
    if (clip.path.starts_with(root))
      clip.path.erase(0, clip.path.find_first_not_of('/', root.size()));
  }
  if (const std::string_view command = trim(clip.path); command.ends_with('|')) {
    clip.path = std::string(trim(command.substr(0, command.size() - 1)));
    clip.source = options_.allow_commands ? AudioSource::command : AudioSource::blocked_command;
  } else if (clip.path.find("://") < clip.path.find('/')) {
    fail("the audio is at {:.200}, and only local files are read; download it first", clip.path);
  }
}

void RowReader::read_channel(Value& row, Clip& clip) const {
  if (const Value* side = channel_.take(row)) {
    if (*side != "average") clip.segment.channel = channel_in_field(*side);
    return;
  }
  for (auto& entry : row.map()) {
    if (!channel_.chosen) break;
    // It would pick a side again when the row is written and read.
    if (same_field_name(entry.first, "channel") && side_named(entry.second))
      entry.first = "original_channel";
  }
  // Any other `channel` may be a publisher. A degraded clip is its side alone.
  const Value* side = channel_.chosen || row.find("trace") ? nullptr : find_field(row, "channel");
  if (side) clip.segment.channel = side_named(*side);
}

Clip RowReader::clip(Value row, std::optional<int> sample_rate) const {
  const RowTimes times = RowTimes::of(row, time_columns_, sample_rate);
  if (times.start != RowTimes::clear)
    (times.start == RowTimes::taken ? took_start_ : ignored_start_) = true;
  Clip clip;
  if (times.needs_rate) clip.row = row.to_json();
  read_audio(row, clip);
  read_channel(row, clip);
  clip.id = id_.label(row);
  speaker_.label(row);
  // SpeechBrain's `words` are the text.
  if (const Value* words = text_.take(row) || text_.chosen ? nullptr : row.find("words")) {
    if (words->is_string() && !words->string().starts_with('[')) row["text"] = Value(*words);
  }
  duration_.set_seconds(row, times.duration_s);
  offset_.set_seconds(row, times.offset_s);
  if (end_.chosen && find_field(row, end_.names)) end_.seen = true;
  clip.duration_s = times.needs_rate ? awaits_rate : times.duration_s;
  if (times.needs_rate) return clip;
  // Without an offset the duration only describes the file, and is often rounded.
  if (times.offset_s) clip.segment = {*times.offset_s, times.duration_s, clip.segment.channel};
  set_labels(clip, std::move(row));
  return clip;
}

void RowReader::finish(std::span<Clip> clips, const std::filesystem::path& origin) const {
  for (const Column* column : columns_of(*this)) {
    if (!column->chosen || column->seen) continue;
    fail("{}: no row has the column '{}' that is given for {}", origin.string(),
         column->names.standard(), column->option);
  }
  const auto groups = clips_sharing_files(clips);
  // Start and end either cut a long recording, or record where a file was once cut from.
  if (groups.empty() ? took_start_ : ignored_start_) {
    fail(
        "{}: it is unclear whether the start and end times cut the audio files. If they do, pass "
        "{} with the start's name, and :ms or :samples after it unless it counts "
        "seconds; if the files are already cut, {}",
        origin.string(), column_option("offset", "NAME"), column_option("offset"));
  }
  parallel_batches(clips.size(), options_.threads, [&](std::size_t i) {
    Clip& early = clips[i];
    if (early.duration_s != awaits_rate) return;
    try {
      const int rate =
          AudioReader({.path = early.path, .source = early.source}, true).sample_rate();
      std::string path = std::move(early.path);
      early = clip(Value::from_json(early.row), rate);
      early.path = std::move(path);
    } catch (const Error& error) {
      fail("{}: the times of clip {} count samples: {}", origin.string(), i + 1, error.what());
    }
  });
  if (end_.chosen && !end_.names.names.empty() &&
      std::ranges::none_of(clips, [](const Clip& c) { return c.segment.duration_s.has_value(); })) {
    fail("{}: no row has the column '{}' that is given for end, beside an offset", origin.string(),
         end_.names.standard());
  }
  if (layout_is_exact) return;
  if (!options_.channel && !channel_.chosen) keep_mono_files_whole(clips, options_.threads);
  for (const auto& sharing : groups) check_sharing(sharing, origin);
}

void RowReader::check_sharing(std::span<Clip* const> sharing,
                              const std::filesystem::path& origin) const {
  const auto is_cut = [](const Clip* clip) { return clip->segment.offset_s > 0; };
  const bool some_are_cut = std::ranges::any_of(sharing, is_cut);
  const std::optional<double> channel = numbered_channel(*sharing[0]);
  for (Clip* clip : sharing) {
    // As in NeMo, the first part of a file needs no offset.
    if (some_are_cut) clip->segment.duration_s = clip->duration_s;
    if (!channel || channel_.chosen || numbered_channel(*clip).value_or(*channel) == channel)
      continue;
    fail(
        "{}: the rows of {} differ in their 'channel', which may count from 0 or from 1. If from "
        "0, pass {}; if from 1, write A and B; to mix the sides, {}",
        origin.string(), clip->path, column_option("channel", "channel"), column_option("channel"));
  }
  if (offset_.chosen) return;
  // Two speakers may talk through the very same stretch.
  const auto audio_of = [](const Clip* clip) {
    const auto& [offset_s, duration_s, side] = clip->segment;
    return std::tuple(side, offset_s, duration_s,
                      std::string_view(duration_s ? std::string_view(clip->speaker) : ""));
  };
  std::vector<const Clip*> said(sharing.begin(), sharing.end());
  std::erase_if(said, [](const Clip* clip) { return !clip->text; });
  std::ranges::stable_sort(said, {}, audio_of);
  for (std::size_t i = 1; i < said.size(); ++i) {
    if (audio_of(said[i - 1]) != audio_of(said[i]) || said[i - 1]->text == said[i]->text) continue;
    fail(
        "{}: '{:.40}' and '{:.40}' are texts of the same audio in {}. Name the fields that tell "
        "them apart with {}, or likewise end or channel; if they do share it, pass {}",
        origin.string(), said[i - 1]->text.value_or(""), said[i]->text.value_or(""), said[i]->path,
        column_option("offset", "NAME"),
        column_option("offset", said[i]->segment.duration_s ? "offset" : ""));
  }
}

Segment part_meant_by(const Value& row, std::size_t frames, int sample_rate) {
  check_sample_rate(sample_rate);
  const double length_s = static_cast<double>(frames) / sample_rate;
  const RowTimes times = RowTimes::of(row, {}, sample_rate);
  if (!times.offset_s || *times.offset_s >= length_s) return {};
  if (const auto duration_s = times.duration_s) {
    if (length_s <= *duration_s + max_overshoot_s ||
        *times.offset_s + *duration_s > length_s + max_overshoot_s) {
      return {};
    }
  }
  return {*times.offset_s, times.duration_s};
}

Audio load_row(const std::string& path, Value row) {
  row["audio"] = "-";
  const RowReader rows({});
  const bool may_be_cut_already = RowTimes::of(row, {}, {}).start == RowTimes::taken;
  Clip clip = rows.clip(row);
  if (may_be_cut_already || clip.duration_s == awaits_rate || clip.segment.channel) {
    AudioReader file({.path = path}, true);
    clip = rows.clip(row, file.sample_rate());
    if (may_be_cut_already) {
      const Segment part = part_meant_by(row, file.locate({}).count, file.sample_rate());
      clip.segment = {part.offset_s, part.duration_s, clip.segment.channel};
    }
    if (file.channels() == 1 && !find_field(row, channel_field)) clip.segment.channel.reset();
  }
  clip.path = path;
  return load(clip);
}

}  // namespace badline::detail
