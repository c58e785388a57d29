#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "badline/summary.hpp"

namespace badline {

struct Transcript {
  std::string id;
  std::string text;
  std::string speaker;  ///< Empty when unknown.
  std::size_t line = 0;
};

/// Which text to take from a file that has both.
enum class Side { reference, hypothesis };

/// Reads Kaldi text, trn, TSV or CSV with or without a header, timed text, or JSON Lines, in which
/// a hypothesis is `pred_text`. Throws UsageError with the file and line.
std::vector<Transcript> read_transcripts(const std::filesystem::path& path, Side side);

struct ScoreFilesOptions {
  Normalizer normalizer = Normalizer();
  /// Fields of the references to break the scores down by.
  std::vector<std::string> by;
  /// Takes only the rows of this `condition`, from files that have that field.
  std::string condition;
  /// Adds each segment's counts and word alignment.
  bool alignments = false;
  std::size_t resamples = 1000;
  int threads = 0;  ///< 0 for all cores.
  /// Of files whose extensions do not tell: "kaldi", "lines", "trn", or timed text such as "stm".
  std::string format;
};

struct SegmentErrors {
  std::string id;
  std::size_t words = 0;
  std::size_t word_errors = 0;
};

struct AlignedSegment {
  std::string id;
  std::size_t words = 0;
  std::size_t word_errors = 0;
  std::vector<AlignedPair> alignment;
};

struct FileScores : ConditionScores {
  Resampling statistics;
  Value normalizer;
  std::vector<Breakdown> breakdowns;
  std::vector<SegmentErrors> most_errors;  ///< Up to five segments, worst first.
  std::optional<std::vector<AlignedSegment>> alignments;

  /// What `badline score --json` prints.
  Value to_value() const;
};

/// Joins two files by id and scores them. An id that is missing or repeated throws UsageError,
/// which names it.
FileScores score_files(const std::filesystem::path& references,
                       const std::filesystem::path& hypotheses,
                       const ScoreFilesOptions& options = {});

}  // namespace badline
