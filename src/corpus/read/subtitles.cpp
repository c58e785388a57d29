#include <algorithm>
#include <cctype>

#include "clips/time_names.hpp"
#include "read/keyed_lines.hpp"
#include "read/timed_text.hpp"

namespace badline::detail {
namespace {

/// Adds a line of a cue without its markup. A voice, as in <v Anna>, starts a turn of its own.
void add_cue_line(std::string_view line, std::vector<Turn>& turns) {
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"&amp;", "&"}, {"&lt;", "<"},   {"&gt;", ">"}, {"&nbsp;", " "}, {"&quot;", "\""},
      {"&#39;", "'"}, {"&apos;", "'"}, {"&lrm;", ""}, {"&rlm;", ""}};
  if (!turns.back().text.empty()) turns.back().text += ' ';
  while (!line.empty()) {
    const bool opens_tag = line.size() > 2 && line[0] == '<' &&
                           (std::isalnum(static_cast<unsigned char>(line[1])) || line[1] == '/');
    std::size_t end = opens_tag                 ? line.find_first_of("<>", 1)
                      : line.starts_with("{\\") ? line.find_first_of("{}", 1)
                                                : line.npos;
    if (end != line.npos && line[end] == line[0]) end = line.npos;
    const auto* const escape =
        std::ranges::find_if(escapes, [&](auto& known) { return line.starts_with(known.first); });
    if (end != line.npos) {
      std::string_view tag = line.substr(1, end - 1);
      const std::string_view kind = take_word(tag);
      if (kind == "v" || kind.starts_with("v.")) {
        Turn& turn = turns.back();
        if (!trim(turn.text).empty()) turns.push_back({"", turn.start, turn.end, ""});
        turns.back().speaker = tag;
      }
      line.remove_prefix(end + 1);
    } else if (escape != std::end(escapes)) {
      turns.back().text += escape->second;
      line.remove_prefix(escape->first.size());
    } else {
      turns.back().text += line[0];
      line.remove_prefix(1);
    }
  }
}

Turn cue_timed_by(std::string_view line) {
  const std::size_t arrow = line.find("-->");
  std::string_view after = trim(line.substr(arrow + 3));
  const auto start = parse_clock(trim(line.substr(0, arrow)));
  const auto end = parse_clock(take_word(after));
  if (!start || !end) fail("a cue's times must be like 00:01:02.500 --> 00:01:04.000");
  check_time_span(*start, *end);
  return {"", *start, *end, ""};
}

}  // namespace

std::vector<TimedText> read_subtitles(std::string_view text, const std::string& origin) {
  const std::vector<Line> lines = nonblank_lines(text);
  const bool is_vtt = trim(text).starts_with("WEBVTT");
  const auto is_timing = [&](std::size_t i) {
    return i < lines.size() && lines[i].text.find("-->") != std::string_view::npos;
  };
  TimedText timed{.text = ""};
  bool is_aside = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    at_line(origin, lines[i].number, [&] {
      const std::string_view line = trim(lines[i].text);
      const bool starts_block = i == 0 || lines[i - 1].number + 1 < lines[i].number;
      if (is_timing(i)) {
        is_aside = false;
        return timed.turns.push_back(cue_timed_by(line));
      }
      if (is_vtt && starts_block) {
        is_aside = i == 0 || line.starts_with("NOTE") || line == "STYLE" || line == "REGION";
      }
      const bool is_number = line.find_first_not_of("0123456789") == line.npos;
      const bool names_cue = is_timing(i + 1) && (is_vtt ? starts_block : is_number) &&
                             (starts_block || lines[i].number + 1 == lines[i + 1].number);
      if (is_aside || names_cue) return;
      if (timed.turns.empty() || (starts_block && is_number)) {
        fail("expected a cue's times, like 00:01:02.500 --> 00:01:04.000");
      }
      add_cue_line(line, timed.turns);
    });
  }
  for (Turn& turn : timed.turns) turn.text = std::string(trim(turn.text));
  return {std::move(timed)};
}

}  // namespace badline::detail
