#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace badline::detail {

/// Writes the mean of each frame of `interleaved` to `mono`, which may be its start.
void average_channels(std::span<const float> interleaved, std::size_t channels, float* mono);

/// Whether `mono`, the mean of channels with this energy in all, keeps under `share` of what
/// unrelated channels would have given it. An offset counts for neither.
bool channels_cancel(double energy_of_all, std::span<const float> mono, std::size_t channels,
                     double share);

/// A whole clip cancels at the first share. Unrelated sounds can pass that for a moment, so a
/// stretch of this many samples does at the second.
inline constexpr double cancelling_clip = 0.5;
inline constexpr double cancelling_stretch = 0.02;
inline constexpr std::size_t stretch_samples = 16384;

/// The mean of the channels. Where they cancel, those that oppose the loudest are turned over.
std::vector<float> mix_channels(std::span<const float> interleaved, std::size_t channels);

}  // namespace badline::detail
