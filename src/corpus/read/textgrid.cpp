#include <algorithm>

#include "base/fields.hpp"
#include "read/timed_text.hpp"

namespace badline::detail {
namespace {

/// Praat's long and short forms hold the same numbers and quoted texts. The rest is comment.
class PraatValues {
 public:
  explicit PraatValues(std::string_view text) : text_(text) {}

  std::size_t line() const { return 1 + std::ranges::count(text_.substr(0, at_), '\n'); }

  double number() {
    const Value value = next();
    if (!value.is_number()) fail("expected a number, and found {:.80}", value.to_json());
    return value.number();
  }

  std::string text() {
    const Value value = next();
    if (!value.is_string()) fail("expected a text in quotes, and found {}", value.to_json());
    return value.string();
  }

  bool is_done() { return peek() == text_.size(); }

 private:
  /// Moves to the next value, and returns its place.
  std::size_t peek() {
    while ((at_ = std::min(text_.find_first_not_of(" \t\r\n=", at_), text_.size())) <
           text_.size()) {
      const std::size_t end = word_end();
      if (text_[at_] == '"' || parse_number(text_.substr(at_, end - at_))) break;
      at_ = text_[at_] == '!' ? std::min(text_.find('\n', at_), text_.size()) : end;
    }
    return at_;
  }

  std::size_t word_end() const {
    return std::min(text_.find_first_of(" \t\r\n=", at_), text_.size());
  }

  Value next() {
    if (is_done()) fail("it ends before its last tier does");
    if (text_[at_] != '"') {
      const std::size_t start = std::exchange(at_, word_end());
      return parse_number(text_.substr(start, at_ - start)).value_or(0);
    }
    std::string text;
    for (;;) {
      const std::size_t end = text_.find('"', at_ + 1);
      if (end == text_.npos) fail("a text has no closing quote");
      text += text_.substr(at_ + 1, end - at_ - 1);
      at_ = end + 1;
      if (!text_.substr(at_).starts_with('"')) return text;
      text += '"';
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

void read_praat_tier(PraatValues& values, TimedText& timed) {
  static const FieldNames word_tiers = {std::vector<std::string>{"words", "word"}};
  static const FieldNames sound_tiers = {{"phones", "phone", "phonemes", "phoneme", "syllables"}};
  static const FieldNames text_tiers = {
      {"text", "sentence", "sentences", "utterance", "utterances", "transcript", "transcription"}};
  const bool has_intervals = values.text() == "IntervalTier";
  const std::string name = values.text();
  // The Montreal Forced Aligner calls them "SPEAKER - words".
  const std::size_t dash = name.rfind(" - ");
  const std::string kind = dash == name.npos ? name : name.substr(dash + 3);
  values.number();
  values.number();
  const double count = values.number();
  for (std::size_t i = 0; static_cast<double>(i) < count; ++i) {
    const double start = values.number();
    const double end = has_intervals ? values.number() : start;
    std::string said(trim(values.text()));
    if (!has_intervals || said.empty() || sound_tiers.rank(kind) >= 0) continue;
    check_time_span(start, end);
    std::ranges::replace_if(
        said, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    if (word_tiers.rank(kind) >= 0) {
      timed.words.push_back({said, start, end});
    } else {
      timed.turns.push_back({text_tiers.rank(name) >= 0 ? "" : name, start, end, said});
    }
  }
}

}  // namespace

std::vector<TimedText> read_textgrid(std::string_view text, const std::string& origin) {
  PraatValues values(text);
  TimedText timed{.text = ""};
  try {
    if (!values.text().starts_with("ooTextFile") || values.text() != "TextGrid") {
      fail("this is no TextGrid; in Praat, save it as a text file");
    }
    values.number();
    values.number();
    const double tiers = values.number();
    for (std::size_t i = 0; static_cast<double>(i) < tiers; ++i) read_praat_tier(values, timed);
    if (!values.is_done()) fail("it goes on after its last tier");
  } catch (const UsageError& error) {
    fail("{}:{}: {}", origin, values.line(), error.what());
  }
  return {std::move(timed)};
}

}  // namespace badline::detail
