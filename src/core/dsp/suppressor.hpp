#pragma once

#include <memory>
#include <span>

#include "badline/kernel.hpp"

namespace badline::detail {

/// The lowest rate of the suppressor that carries this one, or else its highest.
int suppressor_rate_for(int sample_rate);

/// WebRTC's noise suppressor at one of those rates, with a strength from 0 to 3. It clips what
/// exceeds full scale.
std::unique_ptr<Kernel> make_suppressor(int sample_rate, int strength);

/// The suppressor takes whatever it hears in its first two seconds for noise.
inline constexpr int suppressor_learning_blocks = 200;

/// Brings a new suppressor to where it would be in mid-call, by playing it the quietest parts of
/// the clip for that long.
void warm_up(Kernel& suppressor, std::span<const float> clip);

}  // namespace badline::detail
