#include "tools/partition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <queue>
#include <tuple>

namespace badline::detail {
namespace {

/// Moves groups from `from` to `to` until they weigh about `target`, and at least one. It takes
/// them in their random order, so that large and small groups both get in, and then swaps.
void fill_side(std::span<const double> hours, std::span<Part> sides, Part from, Part to,
               double target) {
  double gap = target;
  std::vector<std::size_t> taken;
  std::vector<std::size_t> left;
  for (std::size_t group = 0; group < hours.size() && target > 0; ++group) {
    if (sides[group] != from || hours[group] == 0) continue;
    (hours[group] <= gap ? taken : left).push_back(group);
    if (hours[group] <= gap) gap -= hours[group];
  }
  const auto weight = [&](std::size_t group) { return hours[group]; };
  for (int round = 0; round < 20 && !left.empty() && std::abs(gap) > 0.01 * target; ++round) {
    std::ranges::stable_sort(left, {}, weight);
    // The best exchange of one taken group, or of none, for one that is left.
    std::tuple<double, std::size_t, std::size_t> best = {taken.empty() ? HUGE_VAL : std::abs(gap),
                                                         0, SIZE_MAX};
    for (std::size_t out = 0; out <= taken.size(); ++out) {
      const double wanted = gap + (out < taken.size() ? hours[taken[out]] : 0);
      const std::size_t above = std::ranges::lower_bound(left, wanted, {}, weight) - left.begin();
      for (const std::size_t in : {above - 1, above}) {
        if (in >= left.size()) continue;
        const double miss = std::abs(wanted - hours[left[in]]);
        if (miss < std::get<0>(best)) best = {miss, out, in};
      }
    }
    const auto [miss, out, in] = best;
    if (in == SIZE_MAX) break;
    gap -= hours[left[in]];
    if (out < taken.size()) {
      gap += hours[taken[out]];
      std::swap(taken[out], left[in]);
    } else {
      taken.push_back(left[in]);
      left.erase(left.begin() + static_cast<std::ptrdiff_t>(in));
    }
  }
  for (const std::size_t group : taken) sides[group] = to;
}

/// For each value, the lowest value that a chain of clips links it to.
std::vector<std::uint32_t> linked_sets(const PartitionProblem& problem) {
  std::vector<std::uint32_t> root(problem.value_count);
  std::iota(root.begin(), root.end(), 0);
  const auto find = [&](std::uint32_t value) {
    while (root[value] != value) value = root[value] = root[root[value]];
    return value;
  };
  for (std::size_t clip = 0; clip < problem.size(); ++clip) {
    for (const std::uint32_t value : problem.values_of(clip).subspan(1)) {
      const std::uint32_t a = find(value);
      const std::uint32_t b = find(problem.values_of(clip)[0]);
      root[std::max(a, b)] = std::min(a, b);
    }
  }
  for (std::uint32_t value = 0; value < root.size(); ++value) root[value] = find(value);
  return root;
}

/// The side of each value, and what follows from it.
class Assignment {
 public:
  Assignment(const PartitionProblem& problem, std::vector<Part> of_values)
      : sides(std::move(of_values)), problem_(&problem) {}

  Part side_of(std::size_t clip) const {
    const auto values = problem_->values_of(clip);
    const auto agrees = [&](std::uint32_t value) { return sides[value] == sides[values[0]]; };
    return std::ranges::all_of(values, agrees) ? sides[values[0]] : Part::unused;
  }

  std::array<double, 4> hours() const {
    std::array<double, 4> sums{};
    for (std::size_t clip = 0; clip < problem_->size(); ++clip) {
      sums[static_cast<int>(side_of(clip))] += problem_->hours[clip];
    }
    return sums;
  }

  /// How far dev and test are from their targets beyond a share of them, and then the hours lost.
  std::pair<double, double> cost(const PartitionTargets& targets, double tolerance) const {
    const auto [train, dev, test, unused] = hours();
    const auto miss = [&](double got, double target) {
      if (target == 0) return 0.0;
      return got == 0 ? 1e9 : std::max(0.0, std::abs(got - target) / target - tolerance);
    };
    return {miss(dev, targets.dev_hours) + miss(test, targets.test_hours) + (train == 0 ? 1e9 : 0),
            unused};
  }

  std::vector<Part> sides;

 private:
  const PartitionProblem* problem_;
};

/// Grows a side out of train, always by the value that has most of its hours with that side.
class SideGrower {
 public:
  explicit SideGrower(const PartitionProblem& problem)
      : problem_(problem),
        clips_(problem.value_count),
        total_(problem.value_count),
        alone_(problem.value_count) {
    for (std::size_t clip = 0; clip < problem.size(); ++clip) {
      for (const std::uint32_t value : problem.values_of(clip)) {
        clips_[value].push_back(clip);
        total_[value] += problem.hours[clip];
        if (problem.values_of(clip).size() == 1) alone_[value] += problem.hours[clip];
      }
    }
  }

  void grow(Assignment& assignment, Part side, double target, std::size_t first_value) const {
    std::vector<Part>& sides = assignment.sides;
    double gap = target - assignment.hours()[static_cast<int>(side)];
    std::vector<double> shared = alone_;
    std::vector<bool> tried(sides.size());
    std::vector<bool> touched(problem_.size());
    std::priority_queue<std::pair<double, std::uint32_t>> frontier;
    for (std::size_t step = 0; gap > 0.01 * target && (step < sides.size() || !frontier.empty());) {
      if (frontier.empty()) frontier.emplace(0, (first_value + step++) % sides.size());
      const std::uint32_t value = frontier.top().second;
      frontier.pop();
      if (tried[value] || sides[value] != Part::train) continue;
      tried[value] = true;
      sides[value] = side;
      const double gain = hours_on(assignment, value, side);
      if (gain > 2 * gap && gap < target) {
        sides[value] = Part::train;
        continue;
      }
      gap -= gain;
      for (const std::size_t clip : clips_[value]) {
        if (touched[clip]) continue;
        touched[clip] = true;
        for (const std::uint32_t other : problem_.values_of(clip)) {
          if (tried[other] || total_[other] == 0) continue;
          frontier.emplace((shared[other] += problem_.hours[clip]) / total_[other], other);
        }
      }
    }
    for (std::uint32_t value = 0; value < sides.size(); ++value) {
      const bool is_idle = sides[value] == side && hours_on(assignment, value, side) == 0;
      if (is_idle) sides[value] = Part::train;
    }
  }

 private:
  double hours_on(const Assignment& assignment, std::uint32_t value, Part side) const {
    double hours = 0;
    for (const std::size_t clip : clips_[value]) {
      if (assignment.side_of(clip) == side) hours += problem_.hours[clip];
    }
    return hours;
  }

  const PartitionProblem& problem_;
  std::vector<std::vector<std::size_t>> clips_;
  std::vector<double> total_;
  std::vector<double> alone_;
};

Assignment assign_whole_sets(const PartitionProblem& problem, const PartitionTargets& targets) {
  const std::vector<std::uint32_t> root = linked_sets(problem);
  std::vector<double> hours(root.size());
  for (std::size_t clip = 0; clip < problem.size(); ++clip) {
    hours[root[problem.values_of(clip)[0]]] += problem.hours[clip];
  }
  std::vector<Part> sides(root.size(), Part::train);
  fill_side(hours, sides, Part::train, Part::test, targets.test_hours);
  fill_side(hours, sides, Part::train, Part::dev, targets.dev_hours);
  for (std::size_t value = 0; value < root.size(); ++value) sides[value] = sides[root[value]];
  return {problem, std::move(sides)};
}

Assignment cut_through_sets(const PartitionProblem& problem, const PartitionTargets& targets,
                            Assignment best) {
  constexpr double tolerance = 0.1;
  const SideGrower grower(problem);
  auto least = best.cost(targets, tolerance);
  const std::size_t tries = std::clamp<std::size_t>(4'000'000 / problem.members.size(), 4, 64);
  for (std::size_t attempt = 0; attempt < std::min(tries, 2 * problem.value_count); ++attempt) {
    Assignment grown(problem, std::vector(problem.value_count, Part::train));
    grower.grow(grown, Part::test, targets.test_hours, attempt);
    grower.grow(grown, Part::dev, targets.dev_hours, attempt * 7 + 1);
    if (const auto cost = grown.cost(targets, tolerance); cost < least) {
      least = cost;
      best = std::move(grown);
    }
  }
  return best;
}

/// Any part of train is still apart from dev and test. Whole values are kept where they can be.
void limit_train(const PartitionProblem& problem, std::span<Part> sides, double target) {
  std::vector<double> hours(problem.value_count);
  for (std::size_t clip = 0; clip < problem.size(); ++clip) {
    if (sides[clip] == Part::train) hours[problem.values_of(clip)[0]] += problem.hours[clip];
  }
  std::vector<Part> of_values(hours.size(), Part::unused);
  fill_side(hours, of_values, Part::unused, Part::train, target);
  for (std::size_t clip = 0; clip < problem.size(); ++clip) {
    if (sides[clip] == Part::train) sides[clip] = of_values[problem.values_of(clip)[0]];
  }
}

}  // namespace

std::vector<Part> partition(const PartitionProblem& problem, const PartitionTargets& targets) {
  // Clips are given up only where whole sets would miss a target by more than this share.
  constexpr double worth_a_loss = 0.25;
  Assignment assignment = assign_whole_sets(problem, targets);
  if (problem.members.size() > problem.size() && assignment.cost(targets, worth_a_loss).first > 0) {
    assignment = cut_through_sets(problem, targets, std::move(assignment));
  }
  std::vector<Part> sides(problem.size());
  for (std::size_t clip = 0; clip < sides.size(); ++clip) sides[clip] = assignment.side_of(clip);
  if (targets.train_hours) limit_train(problem, sides, *targets.train_hours);
  return sides;
}

}  // namespace badline::detail
