#pragma once

#include <cstddef>
#include <span>

#include "badline/step.hpp"

// The plainest things that steps do, to a clip or to a stream.
namespace badline::detail {

void amplify(StepContext& step, double gain_db);

/// Convolves, keeping the length. `response[centre]` is the tap that has no delay.
void convolve(StepContext& step, std::span<const float> response, std::size_t centre);

}  // namespace badline::detail
