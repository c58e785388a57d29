#pragma once

#include <span>
#include <string>
#include <vector>

#include "badline/recipe.hpp"

namespace badline::detail {

/// The range of a sweep's last parameter, in fine steps.
struct SweepRange {
  std::string name;
  std::string parameter;
  /// From what is likely the mildest to the harshest. A search is only slower if that is wrong.
  std::vector<Condition> points;
  /// False if the parameter takes only some values, such as whole numbers.
  bool is_continuous = true;

  double value_at(std::size_t point) const {
    return points[point].sweep.at("values").map().back().second.number();
  }
};

/// One for each sweep, and each setting of its other parameters. Throws UsageError if there is
/// none, or one is not over numbers.
std::vector<SweepRange> sweep_ranges(std::span<const Condition> conditions);

}  // namespace badline::detail
