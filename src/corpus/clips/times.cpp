#include "clips/times.hpp"

#include <algorithm>
#include <vector>

#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/text.hpp"
#include "clips/time_names.hpp"

namespace badline::detail {
namespace {

/// Lists whose items are timed, and lists whose items point into the text.
const FieldNames timed_lists = {{"words", "turns", "segments", "chunks", "supervisions",
                                 "alignment", "alignments", "word_segments", "utterances"}};
const FieldNames text_span_lists = {{"entities", "ents", "mentions", "slots", "ner"}};

/// A start, an end or a duration of a list's item. Some programs write them as "1.5" or "1.5s".
struct ItemTime {
  std::size_t place;
  TimeName name;
  double number;

  double per_second() const { return name.unit == TimeUnit::milliseconds ? 1000 : 1; }
  double seconds() const { return number / per_second(); }
  bool has_length() const { return name.unit < TimeUnit::samples; }
};

std::optional<double> item_number(const Value& value) {
  if (!value.is_string()) return value.is_number() ? std::optional(value.number()) : std::nullopt;
  const std::string_view text = value.string();
  const auto number = parse_number(text.substr(0, text.size() - text.ends_with('s')));
  return number ? number : parse_clock(text);
}

std::vector<ItemTime> times_of_item(const Value& item) {
  std::vector<ItemTime> times;
  for (std::size_t i = 0; item.is_map() && i < item.map().size(); ++i) {
    const auto name = time_named(item.map()[i].first);
    const auto number = name ? item_number(item.map()[i].second) : std::nullopt;
    if (number && name->role != TimeName::offset) times.push_back({i, *name, *number});
  }
  return times;
}

const ItemTime* time_with_role(const std::vector<ItemTime>& times, TimeName::Role role) {
  const auto found = std::ranges::find_if(
      times, [&](const ItemTime& time) { return time.name.role == role && time.has_length(); });
  return found == times.end() ? nullptr : &*found;
}

void set_item_time(Value& value, double number) {
  if (!value.is_string()) {
    value = number;
  } else if (value.string().find(':') == std::string::npos) {
    value = fmt::format("{}{}", number, value.string().ends_with('s') ? "s" : "");
  } else {
    const long long ms = std::llround(std::max(0.0, number) * 1000);
    value = fmt::format("{:02}:{:02}:{:02}{}{:03}", ms / 3600000, ms / 60000 % 60, ms / 1000 % 60,
                        value.string().find(',') == std::string::npos ? '.' : ',', ms % 1000);
  }
}

/// Whether the starts and ends of a list that state no unit are seconds, and not places in the
/// text. Throws UsageError if they may be either, or milliseconds.
bool bare_times_are_seconds(const Value::List& items, std::string_view list, double length_s) {
  std::optional<double> latest;
  bool is_timed = timed_lists.rank(list) >= 0;
  for (const Value& item : items) {
    for (const ItemTime& time : times_of_item(item)) {
      if (time.name.role == TimeName::duration) continue;
      if (!time.has_length()) {
        fail("'{}' has '{}', which cannot follow the audio; give it in seconds, or leave it out",
             list, item.map()[time.place].first);
      }
      if (time.name.unit != TimeUnit::unstated) continue;
      const Value& value = item.map()[time.place].second;
      if (value.to_text().find_first_of(".:s") != std::string::npos) return true;
      is_timed |= time.name.says_time;
      latest = std::max(latest.value_or(0), time.number);
    }
  }
  if (!latest || (is_timed && *latest <= 10 * length_s + 10)) return true;
  if (!is_timed && text_span_lists.rank(list) >= 0) return false;
  fail(
      "it is unclear what the starts and ends in '{}' count, and the audio moves. Name them by "
      "their unit: start_s and end_s, start_ms and end_ms, or start_char and end_char",
      list);
}

void move_item(Value& item, const TimeMap& moved, bool bare_too) {
  const std::vector<ItemTime> times = times_of_item(item);
  const ItemTime* const start = time_with_role(times, TimeName::start);
  for (const ItemTime& time : times) {
    const bool is_length = time.name.role == TimeName::duration;
    if (!time.has_length() || (is_length && !start)) continue;
    if (!bare_too && (is_length ? *start : time).name.unit == TimeUnit::unstated) continue;
    const double seconds =
        is_length
            ? to_microsecond(moved(start->seconds() + time.seconds()) - moved(start->seconds()))
            : moved(time.seconds());
    Value& value = item.map()[time.place].second;
    if (time.name.unit == TimeUnit::milliseconds && value.is_integer()) {
      value = std::llround(seconds * 1000);
    } else {
      set_item_time(value, time.per_second() == 1 ? seconds : to_microsecond(seconds * 1000));
    }
  }
  // As Hugging Face's pipelines give them.
  Value* const pair = item.is_map() ? item.find("timestamp") : nullptr;
  if (!pair || !pair->is_list()) return;
  for (Value& time : pair->list()) {
    if (time.is_number()) time = moved(time.number());
  }
}

}  // namespace

bool names_a_time(std::string_view key) {
  const auto name = time_named(key);
  return name ? name->role == TimeName::start || name->role == TimeName::end : key == "timestamp";
}

std::optional<TimeSpan> span_of(const Value& item) {
  const std::vector<ItemTime> times = times_of_item(item);
  if (const ItemTime* start = time_with_role(times, TimeName::start)) {
    const double start_s = start->seconds();
    if (const auto* end = time_with_role(times, TimeName::end)) return {{start_s, end->seconds()}};
    if (const auto* length = time_with_role(times, TimeName::duration))
      return {{start_s, start_s + length->seconds()}};
  }
  const Value* const pair = item.is_map() ? item.find("timestamp") : nullptr;
  if (!pair || !pair->is_list() || pair->list().size() != 2 ||
      !std::ranges::all_of(pair->list(), &Value::is_number)) {
    return std::nullopt;
  }
  return {{pair->list()[0].number(), pair->list()[1].number()}};
}

TimeMap times_after(const Trace& trace, double output_s, double input_s) {
  return [&trace, output_s, input_s](double time_s) {
    double moved_s = to_microsecond(trace.map_time(time_s));
    if (time_s >= -1e-6) moved_s = std::max(0.0, moved_s);
    return time_s <= input_s + 1e-6 ? std::min(moved_s, output_s) : moved_s;
  };
}

void move_times(Value& labels, const TimeMap& moved, std::string_view name, double length_s) {
  if (labels.is_list()) {
    const bool bare_too = bare_times_are_seconds(labels.list(), name, length_s);
    for (Value& item : labels.list()) {
      move_item(item, moved, bare_too);
      move_times(item, moved, name, length_s);
    }
  } else if (labels.is_map()) {
    // Lhotse keeps an alignment's lists under the names of their kinds.
    for (auto& [key, value] : labels.map()) {
      move_times(value, moved, name == "alignment" ? name : key, length_s);
    }
  }
}

}  // namespace badline::detail
