#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

// Loops in blocks of a fixed size, which compilers turn into vector code even at -O2. The size also
// fixes the order of a sum's additions.
namespace badline::detail {

constexpr std::size_t row_block = 16;

/// Calls `visit(index, place in its block)` for each index below `count`.
template <class Visit>
void visit_in_blocks(std::size_t count, const Visit& visit) {
  std::size_t i = 0;
  for (; i + row_block <= count; i += row_block) {
#pragma GCC unroll 4
    for (std::size_t j = 0; j < row_block; ++j) visit(i + j, j);
  }
  for (std::size_t j = 0; j < count % row_block; ++j) visit(i + j, j);
}

template <class Term>
double sum_over(std::span<const float> values, const Term& term) {
  // Partial sums move to double before float's rounding errors can build up.
  constexpr std::size_t stretch = 128 * row_block;
  double total = 0;
  for (std::size_t first = 0; first < values.size(); first += stretch) {
    float sums[row_block] = {};
    visit_in_blocks(std::min(stretch, values.size() - first),
                    [&](std::size_t i, std::size_t j) { sums[j] += term(values[first + i]); });
    for (const float sum : sums) total += sum;
  }
  return total;
}

/// `values` must not be empty.
inline float highest_of(std::span<const float> values) {
  float highest[row_block];
  std::fill_n(highest, row_block, values[0]);
  visit_in_blocks(values.size(), [&](std::size_t i, std::size_t j) {
    highest[j] = highest[j] > values[i] ? highest[j] : values[i];
  });
  return *std::max_element(highest, highest + row_block);
}

}  // namespace badline::detail
