#pragma once

#include <cmath>
#include <set>
#include <span>
#include <string_view>

#include "badline/statistics.hpp"
#include "badline/summary.hpp"

namespace badline::detail {

/// Scores by condition and clip, with none where a clip was not run or could not be read.
struct ScoreGrid {
  std::vector<std::string_view> ids;
  std::vector<std::string_view> speakers;
  std::vector<std::string> conditions;
  std::vector<std::vector<const Scores*>> scores;
  /// The condition that the others' changes are from.
  std::optional<std::size_t> clean;
  /// Whether a change is taken on the same clips. If not, each condition has its own.
  bool paired = true;
};

Summary<> summarize(const ScoreGrid& grid, const BootstrapOptions& options);

/// The clips' values of the fields that results are broken down by.
class Groupings {
 public:
  explicit Groupings(const std::vector<std::string>& fields);

  /// Takes the next clip's row.
  void add(const Value& row);
  /// Throws UsageError if no row has had one of the fields.
  void require_fields() const;
  /// The grid's clips are those that were added, from the `first` on.
  std::vector<Breakdown> break_down(const ScoreGrid& grid, const BootstrapOptions& options,
                                    std::size_t first = 0) const;
  /// The value of one of the fields for a clip, both by their places.
  const std::string& value_of(std::size_t field, std::size_t clip) const {
    return columns_[field].values[clip];
  }

 private:
  struct Column {
    std::string field;
    std::vector<std::string> values;
    bool found = false;
  };

  std::vector<Column> columns_;
  std::set<std::string> other_fields_;
};

/// `floor` is 0 for a rate.
Bounds bounds_of(const Resampled& figure, double floor = -HUGE_VAL);

Resampling resampling_of(const Bootstrap& drawn, const BootstrapOptions& options);

}  // namespace badline::detail
