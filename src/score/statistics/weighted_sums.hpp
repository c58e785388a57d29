#pragma once

#include <cstddef>
#include <cstdint>

namespace badline::detail {

inline constexpr std::size_t resamples_at_once = 8;
/// Rows of weights and of values are padded with zeros to a multiple of this.
inline constexpr std::size_t weighted_sum_block = 256;

/// For each of `resamples_at_once` rows of `weights` and each of `columns` rows of `values`, adds
/// their dot product to `sums[resample * columns + column]`. The values are whole numbers, so the
/// sums are exact and the same at any vector width.
void add_weighted_sums(const std::uint8_t* weights, const double* values, std::size_t row_size,
                       std::size_t columns, double* sums);

}  // namespace badline::detail
