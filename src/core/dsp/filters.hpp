#pragma once

#include <memory>
#include <span>

#include "badline/kernel.hpp"
#include "dsp/polyphase.hpp"

// FIR filters as kernels.
namespace badline::detail {

/// Tap by tap, for a short, centred filter that keeps the rate.
std::unique_ptr<Kernel> make_direct_filter(std::shared_ptr<const Polyphase> filter);

/// By FFT, in blocks of `block`, a power of two from 16 up. `response[centre]` has no delay. It
/// gives what `convolved` gives, but for rounding.
std::unique_ptr<Kernel> make_fft_filter(std::span<const float> response, std::size_t centre,
                                        std::size_t block);

}  // namespace badline::detail
