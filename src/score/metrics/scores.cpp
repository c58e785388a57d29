#include <limits>

#include "badline/score.hpp"
#include "metrics/scorer.hpp"
#include "metrics/scores_json.hpp"

namespace badline {
namespace detail {

double rate_of(double part, double whole) {
  return whole > 0 ? part / whole : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace detail

namespace {

void add_edits(Edits& to, const Edits& from) {
  to.substitutions += from.substitutions;
  to.deletions += from.deletions;
  to.insertions += from.insertions;
}

void add_marks(MarkCounts& to, const MarkCounts& from) {
  to.reference += from.reference;
  to.hypothesis += from.hypothesis;
  to.correct += from.correct;
}

}  // namespace

double MarkCounts::precision() const { return detail::rate_of(correct, hypothesis); }
double MarkCounts::recall() const { return detail::rate_of(correct, reference); }
double MarkCounts::f1() const { return detail::rate_of(2 * correct, reference + hypothesis); }

double Scores::wer() const { return detail::rate_of(word_errors(), words); }
double Scores::cer() const { return detail::rate_of(char_errors(), characters); }
double Scores::cp_wer() const { return detail::rate_of(cp_word_errors, words); }
double Scores::cp_cer() const { return detail::rate_of(cp_char_errors, characters); }
double Scores::sc_accuracy() const {
  return detail::rate_of(segments_with_right_changes, segments);
}
double Scores::digit_sequence_error_rate() const {
  return detail::rate_of(digit_sequence_errors, digit_sequences);
}

MarkCounts Scores::all_keywords() const {
  MarkCounts all;
  for (const auto& entry : keywords) add_marks(all, entry.second);
  return all;
}

Scores& Scores::operator+=(const Scores& other) {
  for (const auto count :
       {&Scores::segments, &Scores::words, &Scores::characters, &Scores::cp_word_errors,
        &Scores::cp_char_errors, &Scores::cp_words_unproved, &Scores::cp_chars_unproved,
        &Scores::speaker_changes, &Scores::segments_with_right_changes, &Scores::digit_sequences,
        &Scores::digit_sequence_errors}) {
    this->*count += other.*count;
  }
  add_edits(word_edits, other.word_edits);
  add_edits(char_edits, other.char_edits);
  add_marks(any_mark, other.any_mark);
  for (const auto& [mark, counts] : other.marks) add_marks(marks[mark], counts);
  for (const auto& [word, counts] : other.keywords) add_marks(keywords[word], counts);
  return *this;
}

Value Scores::to_value() const { return detail::json_of(*this); }

std::string_view name_of(Edit edit) {
  constexpr std::string_view names[] = {"match", "substitution", "deletion", "insertion"};
  return names[static_cast<int>(edit)];
}

}  // namespace badline
