#pragma once

#include <cstddef>
#include <span>

#include "alignment/symbols.hpp"

namespace badline::detail {

struct LeastErrors {
  std::size_t errors;
  bool proved;  ///< If not, `errors` is those of the best order that was found.
};

/// Steps of the search for one segment: a few tenths of a second.
inline constexpr std::size_t permutation_budget = 200'000'000;
inline constexpr std::size_t no_permutation_budget = ~std::size_t{0};

/// The least edit distance from the units, in any order, to the hypothesis. `errors_in_order` is
/// the distance for the order given.
LeastErrors least_errors_in_any_order(std::span<const Symbols> units, Symbols hypothesis,
                                      std::size_t errors_in_order, std::size_t budget);

}  // namespace badline::detail
