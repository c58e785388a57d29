#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/normalize.hpp"
#include "badline/value.hpp"

namespace badline {

/// The least edits that turn a reference into a hypothesis.
struct Edits {
  std::size_t substitutions = 0;
  std::size_t deletions = 0;
  std::size_t insertions = 0;

  std::size_t total() const { return substitutions + deletions + insertions; }
  bool operator==(const Edits&) const = default;
};

/// How well one punctuation mark, or one keyword, is placed.
struct MarkCounts {
  std::size_t reference = 0;
  std::size_t hypothesis = 0;
  std::size_t correct = 0;

  double precision() const;
  double recall() const;
  double f1() const;
  bool operator==(const MarkCounts&) const = default;
};

/// Counts for one segment or the sum of many. Rates are fractions, and NaN with nothing to count.
struct Scores {
  std::size_t segments = 0;
  std::size_t words = 0;       ///< In the references.
  std::size_t characters = 0;  ///< Code points, and spaces in scripts that have them.
  Edits word_edits;
  Edits char_edits;

  /// The least errors over all orders of each reference's `<sc>` units.
  std::size_t cp_word_errors = 0;
  std::size_t cp_char_errors = 0;
  /// Segments whose search ran out of budget, so that their errors are an upper bound.
  std::size_t cp_words_unproved = 0;
  std::size_t cp_chars_unproved = 0;
  std::size_t speaker_changes = 0;  ///< `<sc>` tokens in the references.
  std::size_t segments_with_right_changes = 0;

  std::size_t digit_sequences = 0;
  std::size_t digit_sequence_errors = 0;

  /// Counted on segments whose reference has marks.
  std::map<std::string, MarkCounts> marks;
  MarkCounts any_mark;
  /// Those of the normalizer's keywords that were said or heard.
  std::map<std::string, MarkCounts> keywords;

  std::size_t word_errors() const { return word_edits.total(); }
  std::size_t char_errors() const { return char_edits.total(); }
  double wer() const;
  double cer() const;
  double cp_wer() const;
  double cp_cer() const;
  double sc_accuracy() const;
  double digit_sequence_error_rate() const;
  MarkCounts all_keywords() const;
  double keyword_recall() const { return all_keywords().recall(); }

  Scores& operator+=(const Scores& other);
  bool operator==(const Scores&) const = default;
  /// Every count and rate, under the names that reports use. A NaN becomes null.
  Value to_value() const;
};

struct ScoreOptions {
  Normalizer normalizer = Normalizer();
  int threads = 0;  ///< 0 for all cores.
};

/// Scores one segment. An empty reference keeps its insertions.
Scores score(std::string_view reference, std::string_view hypothesis,
             const Normalizer& normalizer = Normalizer());

/// The sum over pairs. Throws UsageError if the lists differ in length.
Scores score(std::span<const std::string> references, std::span<const std::string> hypotheses,
             const ScoreOptions& options = {});

enum class Edit : char { match, substitution, deletion, insertion };

/// One column of an alignment. A deletion has no hypothesis, and an insertion no reference.
struct AlignedPair {
  Edit edit;
  std::string reference;
  std::string hypothesis;

  bool operator==(const AlignedPair&) const = default;
};

/// The alignments of the normalized texts that `score` counts on.
std::vector<AlignedPair> align_words(std::string_view reference, std::string_view hypothesis,
                                     const Normalizer& normalizer = Normalizer());
std::vector<AlignedPair> align_characters(std::string_view reference, std::string_view hypothesis,
                                          const Normalizer& normalizer = Normalizer());

/// "match", "substitution", "deletion" or "insertion".
std::string_view name_of(Edit edit);

}  // namespace badline
