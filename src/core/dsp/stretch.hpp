#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "dsp/stage.hpp"

namespace badline::detail {

/// Gives `size` samples of the input, played `tempo` times as fast at the same pitch. SoundTouch
/// splices pieces of it where their waveforms match, so each sound lies near its exact time.
std::vector<float> stretch(std::span<const float> input, int sample_rate, double tempo,
                           std::size_t size);

/// The same for a stream, which lasts `up` samples for every `down`.
std::unique_ptr<Stage> stretching_stage(int sample_rate, std::int64_t up, std::int64_t down);

/// Throws UsageError, with the package to install, if SoundTouch cannot be loaded.
void require_soundtouch();

/// "missing" if it cannot be loaded.
const char* soundtouch_version();

}  // namespace badline::detail
