#pragma once

#include <memory>
#include <vector>

#include "dsp/sound.hpp"
#include "steps/excerpt.hpp"

namespace badline::detail {

/// Plays recordings for ever, and never in a loop. The first round plays them as they are. Each
/// later one cuts them up anew, and fades from piece to piece in a new order. Every round has all
/// of the sound once, so the level holds. With `evened`, each recording has a power of 1.
std::unique_ptr<Sound> make_reel(std::vector<Excerpt::Held> recordings, bool evened,
                                 int sample_rate, std::uint64_t seed);

}  // namespace badline::detail
