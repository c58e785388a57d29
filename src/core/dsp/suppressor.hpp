#pragma once

#include <memory>

#include "dsp/block_kernel.hpp"

namespace badline::detail {

/// The lowest rate of the suppressor that carries this one, or else its highest.
int suppressor_rate_for(int sample_rate);

/// WebRTC's noise suppressor at one of those rates, with a strength from 0 to 3. It clips what
/// exceeds full scale.
std::unique_ptr<BlockKernel> make_suppressor(int sample_rate, int strength);

}  // namespace badline::detail
