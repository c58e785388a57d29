#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/score.hpp"
#include "badline/statistics.hpp"
#include "badline/value.hpp"

namespace badline::detail {

/// Scores by condition and clip, with none where a clip was not run or could not be read.
struct ScoreGrid {
  std::vector<std::string> ids;
  std::vector<std::string> speakers;
  std::vector<std::string> conditions;
  std::vector<std::vector<const Scores*>> scores;
  /// The condition that the others' changes are from.
  std::optional<std::size_t> clean;
  /// Whether a change is taken on the same clips. If not, each condition has its own.
  bool paired = true;
};

/// Every clip's value of one field.
struct Grouping {
  std::string field;
  std::vector<std::string> values;
};

/// `row_of(clip)` gives the clip's row. Throws UsageError if no clip has one of the fields.
std::vector<Grouping> group_by(const std::vector<std::string>& fields, std::size_t clips,
                               const std::function<Value(std::size_t)>& row_of);

/// A report's `conditions`, `pooled`, `macro`, `statistics` and `breakdowns`.
Value summarize(const ScoreGrid& grid, std::span<const Grouping> groupings,
                const BootstrapOptions& options);

/// [low, high], or null if it is unknown. A rate's interval stops at 0.
Value ends_of(const Interval& interval, bool is_rate);

Value describe_bootstrap(const Bootstrap& drawn, const BootstrapOptions& options);

}  // namespace badline::detail
