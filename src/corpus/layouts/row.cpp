#include "corpus/layouts/row.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "corpus/times.hpp"

namespace badline::detail {
namespace {

bool is_blank_field(const Value& value) {
  return value.is_null() || (value.is_string() && value.string().empty());
}

std::optional<double> number_in_field(const Value& value) {
  if (value.is_number()) return value.number();
  if (!value.is_string()) return std::nullopt;
  std::string digits(trim(value.string()));
  std::ranges::replace(digits, ',', '.');
  return parse_number(digits);
}

int channel_in_field(const Value& value) {
  const std::string side = ascii_lower(value.to_text());
  if (side == "a" || side == "b") return side[0] - 'a';
  const double number = number_in_field(value).value_or(-1);
  if (number < 0 || number > 1023 || number != static_cast<int>(number)) {
    fail("the channel is {:.80}, and must be a number from 0, or A or B", value.to_json());
  }
  return static_cast<int>(number);
}

bool some_path_repeats(std::span<const Clip> clips) {
  std::unordered_set<std::string_view> paths;
  return std::ranges::any_of(clips, [&](const Clip& c) { return !paths.insert(c.path).second; });
}

}  // namespace

bool same_field_name(std::string_view a, std::string_view b) {
  const auto folded = [](char letter) {
    if (letter == ' ' || letter == '-') return '_';
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 32) : letter;
  };
  return std::ranges::equal(a, b, {}, folded, folded);
}

int FieldNames::rank(std::string_view name) const {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name.size() == names[i].size() && same_field_name(name, names[i])) return i;
  }
  return -1;
}

/// Finds fields in a row, and gives them their standard names and types.
class RowReader::Row {
 public:
  Row(const RowReader& reader, Value& row) : reader_(reader), row_(row) {}

  bool changed() const { return changed_; }
  bool has(std::string_view name) const { return row_.find(name); }

  void set(FieldIndex index, Value value) {
    row_[reader_.fields_[index].standard] = std::move(value);
    changed_ = true;
  }

  /// The entry with the best name, left as it is.
  Value::Map::value_type* entry(FieldIndex index) const {
    const Field& field = reader_.fields_[index];
    Value::Map::value_type* best = nullptr;
    int best_rank = 0;
    for (auto& candidate : row_.map()) {
      if (!field.chosen && candidate.first == field.standard) return &candidate;
      const int rank = field.rank(candidate.first);
      if (rank < 0 || (best && rank >= best_rank)) continue;
      best = &candidate;
      best_rank = rank;
    }
    if (best) note(reader_.seen_[index]);
    return best;
  }

  /// Null if the field is absent or blank. Another spelling of the standard name is replaced;
  /// another word stays, beside a copy.
  Value* find(FieldIndex index) {
    const Field& field = reader_.fields_[index];
    auto* found = entry(index);
    if (field.chosen) make_room(field.standard, found);
    if (!found) return nullptr;
    if (found->first != field.standard) {
      changed_ = true;
      if (!same_field_name(found->first, field.standard)) {
        found = &row_.map().emplace_back("", Value(found->second));
      }
      found->first = field.standard;
    }
    return is_blank_field(found->second) ? nullptr : &found->second;
  }

  std::string label(FieldIndex index) {
    const Value* value = find(index);
    if (value && !value->is_string() && !value->is_number()) refuse(index, *value, "text");
    return value ? value->to_text() : "";
  }

  std::optional<double> seconds(FieldIndex index) {
    Value* value = find(index);
    if (!value) return std::nullopt;
    const double number = number_in_field(*value).value_or(-1);
    if (number < 0 || number > max_time_s) refuse(index, *value, "a number of seconds, 0 or more");
    if (value->is_string()) set(index, number);
    return number;
  }

  /// A time under a name that may mean something else, so anything but a number is passed over.
  std::optional<double> possible_seconds(FieldIndex index) const {
    const auto* found = entry(index);
    const double number = found ? number_in_field(found->second).value_or(-1) : -1;
    return number >= 0 && number <= max_time_s ? std::optional(number) : std::nullopt;
  }

 private:
  void make_room(const std::string& standard, const Value::Map::value_type* chosen) {
    for (auto& other : row_.map()) {
      if (&other == chosen || !same_field_name(other.first, standard)) continue;
      other.first = "original_" + standard;
      changed_ = true;
    }
  }

  [[noreturn]] void refuse(FieldIndex index, const Value& value, const char* expected) const {
    fail("'{}' is {:.80}, and must be {}", reader_.fields_[index].standard, value.to_json(),
         expected);
  }

  const RowReader& reader_;
  Value& row_;
  bool changed_ = false;
};

RowReader::RowReader(const ReadOptions& options)
    : options_(options),
      fields_{{{"audio", "audio_filepath", audio_field},
               {"id", "id", {{"id", "utt_id", "utterance_id"}}},
               {"text", "text", text_field},
               {"speaker", "speaker", speaker_field},
               {"offset", "offset", {std::vector<std::string>{"offset", "offset_s"}}},
               {"duration", "duration", {std::vector<std::string>{"duration", "duration_s"}}},
               {"end", "end", {{"end", "end_time", "end_s"}}},
               {"channel", channel_field, {std::vector<std::string>{channel_field}}},
               {"", "start", {{"start", "start_time", "start_s", "begin", "begin_time"}}}}} {
  for (const auto& [option, name] : options.columns) {
    const auto field = std::ranges::find(fields_, ascii_lower(option), &Field::option);
    if (option.empty() || field == fields_.end()) {
      std::vector<std::string> known(start);
      for (int i = 0; i < start; ++i) known[i] = fields_[i].option;
      fail("a column is given for '{}', which is no field; {}", option, suggest(option, known));
    }
    field->chosen = true;
    field->known.names.assign(name.empty() ? 0 : 1, name);
  }
  for (Field& field : fields_) {
    for (const std::string& name : field.known.names) field.sizes.set(name.size() % 64);
  }
}

/// Writes only once, so that threads do not contend for the flag.
void RowReader::note(std::atomic<bool>& fact) {
  if (!fact.load(std::memory_order_relaxed)) fact = true;
}

void RowReader::read_audio(Row& row, Clip& clip) const {
  const Value* named = row.find(audio);
  if (named && named->is_map() && named->find("path")) {  // As Hugging Face exports it.
    row.set(audio, named->at("path"));
    named = row.find(audio);
  }
  if (!named) fail("the row names no audio; call its column one of: {}", join(audio_names()));
  if (!named->is_string() && !named->is_number()) {
    fail("the audio is {:.80}, and must be the path of one file", named->to_json());
  }
  clip.path = named->to_text();
  if (clip.path.find('\0') != std::string::npos) fail("the audio path holds a NUL character");
  if (const std::string_view command = trim(clip.path); command.ends_with('|')) {
    clip.path = std::string(trim(command.substr(0, command.size() - 1)));
    clip.source = options_.allow_commands ? AudioSource::command : AudioSource::blocked_command;
  } else if (clip.path.find("://") < clip.path.find('/')) {
    fail("the audio is at {:.200}, and only local files are read; download it first", clip.path);
  }
  const Value* side = row.find(channel);
  if (side && *side != "average") clip.segment.channel = channel_in_field(*side);
}

void RowReader::read_times(Row& row, Clip& clip, bool is_nemo) const {
  clip.duration_s = row.seconds(duration);
  if (clip.duration_s == 0) clip.duration_s.reset();
  std::optional<double> offset_s = row.seconds(offset);
  if (!offset_s && !fields_[offset].chosen) {
    const auto start_s = row.possible_seconds(start);
    if (start_s && row.possible_seconds(end)) {
      const bool ignore = is_nemo && clip.duration_s;
      note(ignore ? ignored_start_ : took_start_);
      if (!ignore) row.set(offset, *(offset_s = start_s));
    } else if (const auto* given = row.entry(start); given && !is_blank_field(given->second)) {
      // It may count samples or be a clock time, but rows that share a file must not pass it over.
      if (start_s != 0) note(ignored_start_);
    }
  }
  // Without an offset the duration only describes the file, and is often rounded.
  if (!offset_s) return;
  if (const auto end_s =
          !clip.duration_s || fields_[end].chosen ? row.seconds(end) : std::nullopt) {
    if (end_s <= offset_s) fail("it ends at {} s, and must end after {} s", *end_s, *offset_s);
    row.set(duration, *(clip.duration_s = to_microsecond(*end_s - *offset_s)));
  }
  clip.segment.offset_s = *offset_s;
  clip.segment.duration_s = clip.duration_s;
}

Clip RowReader::read_fields(Row& row) const {
  const bool is_nemo = row.has(fields_[audio].standard);
  Clip clip;
  read_audio(row, clip);
  clip.id = row.label(id);
  clip.speaker = row.label(speaker);
  row.find(text);
  read_times(row, clip, is_nemo);
  return clip;
}

Clip RowReader::clip(Value& row, std::string_view json) const {
  Row fields(*this, row);
  Clip clip = read_fields(fields);
  clip.row = json.empty() || fields.changed() ? row.to_json() : std::string(json);
  return clip;
}

Clip RowReader::clip(Value row, RowPacker& packer) const {
  Row fields(*this, row);
  Clip clip = read_fields(fields);
  packer.pack(std::move(row), clip);
  return clip;
}

void RowReader::check(std::span<const Clip> clips, const std::filesystem::path& origin) const {
  for (int i = 0; i < field_count; ++i) {
    if (!fields_[i].chosen || fields_[i].known.names.empty() || seen_[i]) continue;
    fail("{}: no row has the column '{}' that is given for {}{}", origin.string(),
         fields_[i].known.names[0], fields_[i].option, i == end ? ", beside an offset" : "");
  }
  // Start and end either cut a long recording, or record where a file was once cut from.
  if ((took_start_ || ignored_start_) &&
      (some_path_repeats(clips) ? ignored_start_ : took_start_)) {
    fail(
        "{}: it is unclear whether the start and end times cut the audio files. If they do, pass "
        "--column offset=NAME with the start's name; if the files are already cut, --column "
        "offset=",
        origin.string());
  }
}

}  // namespace badline::detail
