#pragma once

#include "badline/score.hpp"
#include "base/json_fields.hpp"

namespace badline::detail {

/// Each mark's counts, and then those of "any".
inline auto punctuation_of(const Scores& scores) {
  std::vector<std::pair<std::string, MarkCounts>> marks(scores.marks.begin(), scores.marks.end());
  if (!marks.empty()) marks.emplace_back("any", scores.any_mark);
  return marks;
}

void json_fields(auto& field, MarkCounts& self) {
  BADLINE_FIELDS(self.precision(), self.recall(), self.f1(), self.reference, self.hypothesis,
                 self.correct);
}

void json_fields(auto& field, Scores& self) {
  double sc_accuracy = self.sc_accuracy();
  auto punctuation = punctuation_of(self);
  BADLINE_FIELDS(self.wer(), self.cer(), self.segments, self.words, self.word_errors());
  field("word_substitutions", self.word_edits.substitutions);
  field("word_deletions", self.word_edits.deletions);
  field("word_insertions", self.word_edits.insertions);
  BADLINE_FIELDS(self.characters, self.char_errors());
  field("char_substitutions", self.char_edits.substitutions);
  field("char_deletions", self.char_edits.deletions);
  field("char_insertions", self.char_edits.insertions);
  BADLINE_FIELDS(self.cp_wer(), self.cp_cer(), self.cp_word_errors, self.cp_char_errors,
                 self.cp_words_unproved, self.cp_chars_unproved, self.speaker_changes);
  field("sc_accuracy", sc_accuracy);
  BADLINE_FIELDS(self.digit_sequences, self.digit_sequence_errors,
                 self.digit_sequence_error_rate());
  field("punctuation", punctuation);
  auto keywords = self.keywords.empty() ? std::nullopt : std::optional(self.keywords);
  if (keywords) BADLINE_FIELDS(self.keyword_recall());
  field.if_set("keywords", keywords);
  if (field.reads && keywords) self.keywords = *keywords;
  if (!field.reads || self.segments == 0) return;
  self.segments_with_right_changes = std::llround(sc_accuracy * self.segments);
  for (const auto& [mark, counts] : punctuation) {
    (mark == "any" ? self.any_mark : self.marks[mark]) = counts;
  }
}

}  // namespace badline::detail
