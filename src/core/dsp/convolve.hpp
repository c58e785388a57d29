#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace badline::detail {

/// Keeps the length. `response[centre]` is the tap that has no delay.
std::vector<float> convolved(std::span<const float> input, std::span<const float> response,
                             std::size_t centre);

/// Sets `sum` to the sum of the products `a[i] * b[i]`, for arrays of interleaved complex numbers
/// that are aligned, and whose size is a multiple of 64 floats.
void sum_complex_products(std::span<const float* const> a, std::span<const float* const> b,
                          std::span<float> sum);

}  // namespace badline::detail
