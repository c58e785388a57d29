// Transcripts with times: STM, CTM, RTTM, SRT, WebVTT, TextGrid, SegLST and Rev's NLP.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/turns.hpp"
#include "read/manifest_file.hpp"

namespace badline::detail {

/// What a file says of one recording, or of one side of it.
struct TimedText {
  std::string recording;  ///< Empty if the format names none.
  std::string channel;    ///< As the file spells it.
  std::size_t line = 1;
  std::vector<Turn> turns;  ///< In the order of their starts, as the words are.
  std::vector<Word> words;
  std::vector<Turn> unscored;       ///< Stretches that are left out of scoring.
  std::optional<std::string> text;  ///< Nothing if the format has only speakers.

  /// Set by `read_timed_text`: the recording, or else the file's stem, with "#SIDE" where the
  /// recording has several; and that side, from 0.
  std::string id;
  std::optional<int> side;

  /// Sorts the turns and words, and makes an empty text of them.
  void put_in_order();
  /// Sets the row's text, turns and words, and its speaker if there is only one.
  void label(Value& row) const;
};

/// In lower case, and best first where a recording has several. Each is also an extension.
const std::vector<std::string>& timed_formats();
/// By the file's extension; or SegLST, by the fields of its first row. Otherwise empty.
std::string timed_format_of(const ManifestFile& file);
/// Throws UsageError with the file and line.
std::vector<TimedText> read_timed_text(ManifestFile& file, std::string_view format);

/// A reference of sclite's with its optional words, such as "(uh)", put in braces, where scoring
/// knows them. Throws UsageError if its braces do not pair.
std::string with_optional_words_in_braces(std::string_view text);

// Each format's reader. Faults throw UsageError with `origin` and the line.
std::vector<TimedText> read_stm(std::string_view text, const std::string& origin);
std::vector<TimedText> read_ctm(std::string_view text, const std::string& origin);
std::vector<TimedText> read_rttm(std::string_view text, const std::string& origin);
std::vector<TimedText> read_subtitles(std::string_view text, const std::string& origin);
std::vector<TimedText> read_textgrid(std::string_view text, const std::string& origin);
std::vector<TimedText> read_rev_nlp(std::string_view text, const std::string& origin);

/// Throws UsageError, with the cause alone, unless these are times in order.
void check_time_span(double start, double end);

}  // namespace badline::detail
