#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "badline/score.hpp"

namespace badline {

/// The ends of a 95% interval, unless there are too few clips for one.
using Bounds = std::optional<std::array<double, 2>>;

/// The scores of a set of clips, with the intervals of its rates.
struct ConditionScores : Scores {
  std::string name;
  Bounds wer_interval;
  Bounds cer_interval;
  std::optional<double> wer_change;  ///< From the clean condition, if that is another.
  Bounds wer_change_interval;
};

/// Unweighted means of rates.
struct MeanRates {
  std::string name;
  double wer = 0;
  double cer = 0;
};

struct MacroRates : MeanRates {
  Bounds wer_interval;
  Bounds cer_interval;
};

/// What intervals were drawn from.
struct Resampling {
  std::size_t resamples = 0;
  std::string unit;  ///< "speaker" or "clip".
  std::size_t units = 0;
};

template <class Condition = ConditionScores>
struct Summary {
  std::vector<Condition> conditions;
  ConditionScores pooled;  ///< All errors over all words.
  MacroRates macro;
  Resampling statistics;
};

/// The clips that have one value of a field.
struct ScoredGroup : Summary<> {
  std::string value;
  std::size_t clips = 0;
};

struct Breakdown {
  std::string field;
  std::vector<ScoredGroup> groups;
  std::vector<MeanRates> macro;  ///< Over groups, for each condition and then the pool.
};

}  // namespace badline
