// The formats of NIST's scoring toolkit: fields between spaces, and comments after ";;".
#include <algorithm>
#include <map>

#include "clips/times.hpp"
#include "read/keyed_lines.hpp"
#include "read/timed_text.hpp"

namespace badline::detail {
namespace {

class NistLines {
 public:
  explicit NistLines(const char* form) : form_(form) {}

  /// Calls `read_line` with this at the start of each line.
  template <class ReadLine>
  std::vector<TimedText> read(std::string_view text, const std::string& origin,
                              const ReadLine& read_line) {
    for (const Line& line : nonblank_lines(text)) {
      rest = trim(line.text);
      line_ = line.number;
      if (!rest.starts_with(";;")) at_line(origin, line_, [&] { read_line(*this); });
    }
    return std::move(texts_);
  }

  std::string word() {
    if (rest.empty()) fail("a line must be {}", form_);
    return std::string(take_word(rest));
  }

  /// Of the next two fields: a recording and a channel.
  TimedText& side() {
    const std::string recording = word();
    const std::string channel = word();
    const auto [place, is_new] =
        places_.try_emplace({recording, ascii_lower(channel)}, texts_.size());
    if (is_new) texts_.push_back({recording, channel, line_});
    return texts_[place->second];
  }

  TimeSpan times(bool has_length) {
    const auto start = parse_number(word());
    const auto second = parse_number(word());
    if (!start || !second) fail("a line must be {}, with its times in seconds", form_);
    const double end = has_length ? *start + *second : *second;
    check_time_span(*start, end);
    return {to_microsecond(*start), to_microsecond(end)};
  }

  std::string_view rest;

 private:
  const char* form_;
  std::size_t line_ = 0;
  std::vector<TimedText> texts_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
};

}  // namespace

std::string with_optional_words_in_braces(std::string_view text) {
  if (text.find_first_of("({}") == text.npos) return std::string(text);
  std::string made;
  std::ptrdiff_t depth = 0;
  for (text = trim(text); !text.empty() && depth >= 0;) {
    const std::string_view word = take_word(text);
    const bool is_optional = depth == 0 && word.size() > 2 && word[0] == '(' && word[1] != '(' &&
                             word.find(')') == word.size() - 1;
    made.append(made.empty() ? "" : " ").append(is_optional ? "{ " : "").append(word);
    if (is_optional) made += " }";
    depth += std::ranges::count(word, '{') - std::ranges::count(word, '}');
  }
  if (depth != 0) fail("its braces do not pair; alternatives are written {{ a / b }}");
  return made;
}

std::vector<TimedText> read_stm(std::string_view text, const std::string& origin) {
  return NistLines("RECORDING CHANNEL SPEAKER START END WORDS").read(text, origin, [](auto& line) {
    TimedText& side = line.side();
    const std::string speaker = line.word();
    const TimeSpan times = line.times(false);
    // The classes of the segment, as in <o,f0,male>.
    const std::string_view first = line.rest.substr(0, line.rest.find_first_of(" \t"));
    if (first.starts_with('<') && first.ends_with('>')) line.word();
    const bool is_scored = ascii_lower(line.rest) != "ignore_time_segment_in_scoring";
    (is_scored ? side.turns : side.unscored)
        .push_back({speaker, times.start, times.end, with_optional_words_in_braces(line.rest)});
    side.text = "";
  });
}

std::vector<TimedText> read_ctm(std::string_view text, const std::string& origin) {
  return NistLines("RECORDING CHANNEL START DURATION WORD").read(text, origin, [](auto& line) {
    TimedText& side = line.side();
    const TimeSpan times = line.times(true);
    side.words.push_back({line.word(), times.start, times.end});
    side.text = "";
    if (line.rest.empty()) return;
    const std::string score = line.word();
    if (!parse_number(score) && score != "NA" && score != "<NA>") {
      fail("'{:.80}' follows the word, where only its confidence may", score);
    }
  });
}

std::vector<TimedText> read_rttm(std::string_view text, const std::string& origin) {
  NistLines lines("TYPE RECORDING CHANNEL START DURATION WORD SUBTYPE SPEAKER");
  return lines.read(text, origin, [](auto& line) {
    const std::string type = line.word();
    if (type.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_-/") != type.npos) {
      fail("'{:.80}' is no type of RTTM line, such as SPEAKER", type);
    }
    if (type != "SPEAKER" && type != "LEXEME") return;
    TimedText& side = line.side();
    const TimeSpan times = line.times(true);
    const std::string word = line.word();
    line.word();
    if (type == "SPEAKER") return side.turns.push_back({line.word(), times.start, times.end, ""});
    side.words.push_back({word, times.start, times.end});
    side.text = "";
  });
}

}  // namespace badline::detail
