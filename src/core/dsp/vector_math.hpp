#pragma once

#include <cstdint>
#include <span>

// Loops over samples. Each gives the same bits at every vector width that has fused multiply-add.
namespace badline::detail {

double sum_of(std::span<const float> samples);
double sum_of_squares(std::span<const float> samples);

/// The largest magnitude. It is not finite if any sample is not.
float peak(std::span<const float> samples);

void scale(std::span<float> samples, float gain);
void add_constant(std::span<float> samples, float constant);

/// Adds `gain * from` to the start of `to`.
void add_scaled(std::span<float> to, std::span<const float> from, float gain);

/// Multiplies each of `samples` by the gain at the same index.
void multiply(std::span<float> samples, const float* gains);

void clamp(std::span<float> samples, float limit);

/// Rounds to the nearest of 16 bits, saturating.
void to_int16(std::span<const float> from, std::int16_t* to);
void from_int16(std::span<const std::int16_t> from, float* to);

/// Splits pairs: `even` and `odd` each get half of `pairs`.
void deinterleave(std::span<const float> pairs, float* even, float* odd);

/// The reverse, for `even.size()` pairs.
void interleave(std::span<const float> even, const float* odd, float* pairs);

/// The instruction set in use, such as "AVX2".
const char* vector_target();

}  // namespace badline::detail
