#include <algorithm>

#include "read/timed_text.hpp"

namespace badline::detail {
namespace {

/// There is no quoting.
std::vector<std::string_view> nlp_cells(std::string_view line) {
  std::vector<std::string_view> cells;
  for (std::size_t at = 0, end = 0; end != line.npos; at = end + 1) {
    end = line.find('|', at);
    cells.push_back(trim(line.substr(at, end - at)));
  }
  return cells;
}

}  // namespace

std::vector<TimedText> read_rev_nlp(std::string_view text, const std::string& origin) {
  const std::vector<Line> lines = nonblank_lines(text);
  const auto names = nlp_cells(lines.empty() ? "" : lines[0].text);
  if (ascii_lower(names[0]) != "token") {
    fail("{}:1: an NLP file starts with the header token|speaker|ts|endTs|...", origin);
  }
  TimedText timed;
  bool all_timed = true;
  for (const Line& line : std::span(lines).subspan(1)) {
    at_line(origin, line.number, [&] {
      const auto cells = nlp_cells(line.text);
      if (cells.size() != names.size())
        fail("{} cells under {} columns", cells.size(), names.size());
      const auto cell = [&](std::string_view name) {
        const std::size_t place = std::ranges::find(names, name) - names.begin();
        return std::string(place < cells.size() ? cells[place] : "");
      };
      const auto start = parse_number(cell("ts"));
      const auto end = parse_number(cell("endTs"));
      all_timed &= start && end;
      if (start && end) check_time_span(*start, *end);
      const Word& word = timed.words.emplace_back(
          Word{std::string(cells[0]) + cell("punctuation"), start.value_or(0), end.value_or(0)});
      // A turn is a speaker's sentence, so that a long speech can be cut.
      if (timed.turns.empty() || timed.turns.back().speaker != cell("speaker") ||
          std::string_view(".?!").find(timed.turns.back().text.back()) != text.npos) {
        timed.turns.push_back({cell("speaker"), word.start, word.end, word.text});
      } else {
        timed.turns.back().text += ' ' + word.text;
        timed.turns.back().end = std::max(timed.turns.back().end, word.end);
      }
      if (timed.turns.back().text.empty()) timed.turns.pop_back();
    });
  }
  // Times for only some of the words would give pieces with only some of their text.
  if (!all_timed) std::ranges::for_each(timed.turns, [](Turn& turn) { turn.start = 0; });
  timed.text = transcript_of(timed.turns);
  if (!all_timed) timed = {.text = std::move(timed.text)};
  return {std::move(timed)};
}

}  // namespace badline::detail
