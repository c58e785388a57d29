#pragma once

#include <cstddef>
#include <vector>

#include "badline/step.hpp"

namespace badline::detail {

/// `rate` and `burst`, or `pattern` and `pattern_start`.
std::vector<Parameter> loss_parameters();
void check_loss(const StepSetup& loss);

/// The share of packets that the drawn values of loss_parameters lose in the long run.
double loss_rate(const Value& loss);

/// Which packets are lost: those that the pattern marks, or else by a two-state Markov chain.
std::vector<bool> draw_losses(const Value& loss, std::size_t packets, Random& random);

}  // namespace badline::detail
