#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "fit/marks.hpp"

namespace badline::detail::matching {

/// Measures distances in the standard deviations of one set of stretches.
class Yardstick {
 public:
  explicit Yardstick(Stretches reference);
  ProfileDistance operator()(Stretches a, Stretches b) const;

 private:
  std::array<double, mark::count> scales_{};
};

using Halves = std::array<std::vector<MarkedStretch>, 2>;
/// Deals the groups at random. With under four, both halves are empty.
Halves halves_of(Stretches stretches, std::uint64_t seed);

}  // namespace badline::detail::matching
