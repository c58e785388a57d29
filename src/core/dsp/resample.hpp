#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "dsp/stage.hpp"

namespace badline::detail {

/// How much of the lower Nyquist frequency stays flat within 0.1 dB. In either case, all from that
/// frequency up is 80 dB down.
enum class Passband {
  full,       ///< 0.9
  telephone,  ///< 0.85, which is 3400 Hz at 8 kHz, for a filter a third shorter.
};

/// `size * to_rate / from_rate`, rounded.
std::size_t resampled_size(std::size_t size, std::int64_t from_rate, std::int64_t to_rate);

/// Gives `size` samples with no delay, taking the input as followed by silence. Only the ratio of
/// the rates matters.
std::vector<float> resample(std::span<const float> input, std::int64_t from_rate,
                            std::int64_t to_rate, std::size_t size,
                            Passband passband = Passband::full);

/// The same for a stream. Throws UsageError for the rare ratio that has no table of phases.
std::unique_ptr<Stage> resampling_stage(std::int64_t from_rate, std::int64_t to_rate,
                                        Passband passband = Passband::full);

/// What a clip keeps on its way to a codec's rate and back.
Passband passband_between(int from_rate, int to_rate);
/// The samples at that rate that cover `length` at the graph's.
std::size_t covering_size(std::size_t length, int graph_rate, int rate);

const char* samplerate_version();

}  // namespace badline::detail
