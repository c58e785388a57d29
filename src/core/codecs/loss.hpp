#pragma once

#include <functional>
#include <vector>

#include "badline/step.hpp"

namespace badline::detail {

/// `rate` and `burst`, or `pattern` and `pattern_start`.
std::vector<Parameter> loss_parameters();
void check_loss(const StepSetup& loss);

/// The share of packets that the drawn values of loss_parameters lose in the long run.
double loss_rate(const Value& loss);

/// Says of each packet in turn whether it is lost: as the pattern marks, or else by a two-state
/// Markov chain.
std::function<bool()> draw_losses(const Value& loss, Random random);

}  // namespace badline::detail
