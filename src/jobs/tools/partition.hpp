#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace badline::detail {

enum class Part : char { train, dev, test, unused };

/// Clips, and the values (speakers, say) that each one holds. Values are numbered from 0 in a
/// random order, which is all the chance that a partition has.
struct PartitionProblem {
  std::vector<double> hours;
  std::vector<std::size_t> starts = {0};  ///< Of each clip's stretch of `members`.
  std::vector<std::uint32_t> members;
  std::size_t value_count = 0;

  std::size_t size() const { return hours.size(); }
  std::span<const std::uint32_t> values_of(std::size_t clip) const {
    return std::span(members).subspan(starts[clip], starts[clip + 1] - starts[clip]);
  }
};

struct PartitionTargets {
  double dev_hours = 0;
  double test_hours = 0;
  std::optional<double> train_hours;
};

/// A side for each clip, such that no value is on two sides. It moves whole sets of linked values
/// if that comes near the targets, and otherwise cuts through a set, losing as little as it can.
std::vector<Part> partition(const PartitionProblem& problem, const PartitionTargets& targets);

}  // namespace badline::detail
