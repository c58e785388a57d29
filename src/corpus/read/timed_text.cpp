#include "read/timed_text.hpp"

#include <algorithm>
#include <map>

#include "base/fields.hpp"
#include "clips/labels.hpp"
#include "clips/times.hpp"

namespace badline::detail {
namespace {

struct TimedFormat {
  const char* name;
  std::vector<TimedText> (*read)(std::string_view text, const std::string& origin);
};

constexpr TimedFormat timed_readers[] = {{"stm", read_stm},       {"textgrid", read_textgrid},
                                         {"nlp", read_rev_nlp},   {"vtt", read_subtitles},
                                         {"srt", read_subtitles}, {"ctm", read_ctm},
                                         {"rttm", read_rttm}};

std::vector<TimedText> read_seglst(ManifestFile& file) {
  std::map<std::string, TimedText> sessions;
  std::map<std::string, std::vector<Turn>> untimed;
  const auto add = [&](const Value& row, std::size_t line) {
    const std::string name = row.at("session_id").to_text();
    TimedText& session = sessions.try_emplace(name, TimedText{name, "", line}).first->second;
    const auto span = span_of(row);
    for (const char* key : {"start_time", "end_time"}) {
      const Value* time = row.find(key);
      if (!span && time && !time->is_null()) fail("its start_time and end_time must be seconds");
    }
    const TimeSpan times = span.value_or(TimeSpan{0, 0});
    check_time_span(times.start, times.end);
    (span ? session.turns : untimed[name])
        .push_back({label_of(row.find("speaker")).value_or(""), times.start, times.end,
                    row.at("words").string()});
    if (!session.turns.empty() && untimed.contains(name)) {
      fail("only some segments of '{}' have a start_time and an end_time", name);
    }
  };
  file.visit_json_rows(file.rest(), 1, add);
  std::vector<TimedText> texts;
  for (auto& [name, session] : sessions) {
    session.text = transcript_of(session.turns.empty() ? untimed[name] : session.turns);
    texts.push_back(std::move(session));
  }
  return texts;
}

/// NIST's channels are letters, or count from 1 unless the file has a 0. A recording's only
/// channel, if it is numbered as the first, is all of it.
void name_sides(std::vector<TimedText>& texts, const std::filesystem::path& path) {
  const int first = std::ranges::count(texts, "0", &TimedText::channel) > 0 ? 0 : 1;
  std::map<std::string_view, int> sides;
  for (const TimedText& timed : texts) ++sides[timed.recording];
  for (TimedText& timed : texts) {
    const bool is_alone = sides[timed.recording] == 1;
    const char mark = timed.channel.size() == 1 ? ascii_lower(timed.channel)[0] : ' ';
    if (mark >= 'a' && mark <= 'z') timed.side = mark - 'a';
    if (mark >= '0' && mark <= '9' && (!is_alone || mark > '1')) timed.side = mark - '0' - first;
    timed.id = timed.recording.empty() ? without_gz(path).stem().string() : timed.recording;
    if (!is_alone) timed.id += '#' + (timed.side ? std::to_string(*timed.side) : timed.channel);
  }
}

}  // namespace

void check_time_span(double start, double end) {
  if (start >= 0 && end >= start && end <= max_time_s) return;
  fail("it lasts from {} s to {} s, and must start at 0 or later and end after that", start, end);
}

void TimedText::put_in_order() {
  std::ranges::stable_sort(turns, {}, &Turn::start);
  std::ranges::stable_sort(words, {}, &Word::start);
  if (!text || !text->empty()) return;
  text = transcript_of(turns);
  if (!text->empty()) return;
  for (const Word& word : words) text->append(text->empty() ? "" : " ") += word.text;
}

void TimedText::label(Value& row) const {
  if (!turns.empty()) set_turns(row, turns);
  if (!words.empty()) row["words"] = words_field(words);
  text ? void(row["text"] = *text) : row.erase("text");
}

const std::vector<std::string>& timed_formats() {
  static const auto names = [] {
    std::vector<std::string> all;
    for (const TimedFormat& format : timed_readers) all.emplace_back(format.name);
    return all;
  }();
  return names;
}

std::string timed_format_of(const ManifestFile& file) {
  const std::string extension = ascii_lower(without_gz(file.path()).extension().string());
  for (const TimedFormat& format : timed_readers) {
    if (extension == std::string(".") + format.name) return format.name;
  }
  if (file.head().find("\"session_id\"") == std::string::npos || !file.is_json()) return "";
  const Value first = file.first_json_row();
  const Value* words = first.find("words");
  const bool is_seglst =
      first.find("session_id") && words && words->is_string() && !find_field(first, audio_field);
  return is_seglst ? "seglst" : "";
}

std::vector<TimedText> read_timed_text(ManifestFile& file, std::string_view format) {
  file.limit_as_transcript();
  const auto* const known = std::ranges::find(timed_readers, format, &TimedFormat::name);
  std::vector<TimedText> texts =
      known == std::end(timed_readers) ? read_seglst(file) : known->read(file.rest(), file.path());
  std::ranges::for_each(texts, &TimedText::put_in_order);
  name_sides(texts, file.path());
  return texts;
}

}  // namespace badline::detail
