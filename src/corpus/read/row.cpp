#include "read/row.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "clips/labels.hpp"
#include "clips/times.hpp"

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

/// Anything but a time gives nothing.
std::optional<double> seconds_in_field(const Value* value) {
  const double number = value ? number_in_field(*value).value_or(-1) : -1;
  return number >= 0 && number <= max_time_s ? std::optional(number) : std::nullopt;
}

bool some_path_repeats(std::span<const Clip> clips) {
  std::unordered_set<std::string_view> paths;
  return std::ranges::any_of(clips, [&](const Clip& c) { return !paths.insert(c.path).second; });
}

}  // namespace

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

std::optional<double> RowReader::Column::seconds(Value& row) const {
  Value* value = take(row);
  if (!value) return std::nullopt;
  const std::optional<double> number = seconds_in_field(value);
  if (!number) {
    fail("'{}' is {:.80}, and must be a number of seconds, 0 or more", standard, value->to_json());
  }
  if (value->is_string()) *value = *number;
  return number;
}

RowReader::RowReader(const ReadOptions& options) : options_(options) {
  const auto columns = columns_of(*this);
  for (const auto& [option, name] : options.columns) {
    const auto* column = std::ranges::find(columns, ascii_lower(option), &Column::option);
    if (column == columns.end()) {
      std::vector<std::string> known(columns.size());
      std::ranges::transform(columns, known.begin(), &Column::option);
      fail("a column is given for '{}', which is no field; {}", option, suggest(option, known));
    }
    (*column)->chosen = true;
    (*column)->names.names.assign(name.empty() ? 0 : 1, name);
  }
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
  if (const std::string_view command = trim(clip.path); command.ends_with('|')) {
    clip.path = std::string(trim(command.substr(0, command.size() - 1)));
    clip.source = options_.allow_commands ? AudioSource::command : AudioSource::blocked_command;
  } else if (clip.path.find("://") < clip.path.find('/')) {
    fail("the audio is at {:.200}, and only local files are read; download it first", clip.path);
  }
  const Value* side = channel_.take(row);
  if (side && *side != "average") clip.segment.channel = channel_in_field(*side);
}

void RowReader::read_times(Value& row, Clip& clip, bool is_nemo) const {
  clip.duration_s = duration_.seconds(row);
  if (clip.duration_s == 0) clip.duration_s.reset();
  std::optional<double> offset_s = offset_.seconds(row);
  const Value* start = offset_s || offset_.chosen ? nullptr : find_field(row, start_field);
  if (start && !is_blank_field(*start)) {
    const std::optional<double> start_s = seconds_in_field(start);
    if (start_s && seconds_in_field(find_field(row, end_.names))) {
      const bool ignore = is_nemo && clip.duration_s;
      (ignore ? ignored_start_ : took_start_) = true;
      if (!ignore) row[offset_.standard] = *(offset_s = start_s);
    } else if (start_s != 0) {
      // It may count samples or be a clock time, but rows that share a file must not pass it over.
      ignored_start_ = true;
    }
  }
  // Without an offset the duration only describes the file, and is often rounded.
  if (!offset_s) return;
  if (const auto end_s = !clip.duration_s || end_.chosen ? end_.seconds(row) : std::nullopt) {
    if (end_s <= offset_s) fail("it ends at {} s, and must end after {} s", *end_s, *offset_s);
    row[duration_.standard] = *(clip.duration_s = to_microsecond(*end_s - *offset_s));
  }
  clip.segment.offset_s = *offset_s;
  clip.segment.duration_s = clip.duration_s;
}

Clip RowReader::clip(Value row) const {
  const bool is_nemo = row.find(audio_.standard);
  Clip clip;
  read_audio(row, clip);
  clip.id = id_.label(row);
  speaker_.label(row);
  text_.take(row);
  read_times(row, clip, is_nemo);
  set_labels(clip, std::move(row));
  return clip;
}

void RowReader::check(std::span<const Clip> clips, const std::filesystem::path& origin) const {
  for (const Column* column : columns_of(*this)) {
    if (!column->chosen || column->names.names.empty() || column->seen) continue;
    fail("{}: no row has the column '{}' that is given for {}{}", origin.string(),
         column->names.standard(), column->option, column == &end_ ? ", beside an offset" : "");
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
