#pragma once

#include <string_view>

#include "badline/score.hpp"

namespace badline::detail {

/// A rate beside WER that is a sum over clips, so that a report keeps each clip's errors for it.
struct PairedMetric {
  std::string_view name;
  std::size_t (*errors)(const Scores&);
  /// Not 0 if a test set has the rate.
  std::size_t Scores::*occasions;
};

inline constexpr PairedMetric paired_metrics[] = {
    {"cer", [](const Scores& of) { return of.char_errors(); }, &Scores::characters},
    {"cp_wer", [](const Scores& of) { return of.cp_word_errors; }, &Scores::speaker_changes},
    {"cp_cer", [](const Scores& of) { return of.cp_char_errors; }, &Scores::speaker_changes},
    {"sc_accuracy", [](const Scores& of) { return of.segments - of.segments_with_right_changes; },
     &Scores::speaker_changes},
    {"digit_sequence_error_rate", [](const Scores& of) { return of.digit_sequence_errors; },
     &Scores::digit_sequences}};

}  // namespace badline::detail
