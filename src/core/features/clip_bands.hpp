#pragma once

#include <span>

#include "features/mel_plan.hpp"

namespace badline::detail {

/// Writes a clip's log-mel, not yet normalized, to rows that are `pitch` apart.
void write_clip_bands(const MelPlan& plan, std::span<const float> clip, float* out,
                      std::size_t pitch);

}  // namespace badline::detail
