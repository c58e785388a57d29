#pragma once

#include <cstddef>
#include <vector>

#include "badline/step.hpp"

namespace badline::detail {

/// `rate` and `burst`.
std::vector<Parameter> loss_parameters();
void check_loss(const StepSetup& loss);

/// Which packets are lost, by a two-state Markov chain, for the drawn values of loss_parameters.
std::vector<bool> draw_losses(const Value& loss, std::size_t packets, Random& random);

}  // namespace badline::detail
