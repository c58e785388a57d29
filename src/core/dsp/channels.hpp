#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace badline::detail {

/// Writes the mean of each frame of `interleaved` to `mono`, which may be its start.
void average_channels(std::span<const float> interleaved, std::size_t channels, float* mono);

/// Whether the mean has lost over half of the energy that unrelated channels would have given it.
bool channels_cancel(double energy_of_all, double energy_of_mean, std::size_t channels);

/// The mean of the channels. If they cancel, those that oppose the loudest are turned over first.
std::vector<float> mix_channels(std::span<const float> interleaved, std::size_t channels);

}  // namespace badline::detail
