#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "dsp/aligned.hpp"

namespace badline::detail {

/// Gives `count` samples of an endless signal from `start` on, valid until the next call.
using SampleSource = std::function<const float*(std::ptrdiff_t start, std::size_t count)>;

/// `samples`, with silence before and after. It refers to them, and copies only at their edges.
SampleSource zero_padded(std::span<const float> samples);

/// A FIR filter with no delay, which makes `up` outputs for every `down` inputs.
///
/// A vector holds neighbouring outputs, and each multiply-add broadcasts one input to them. Every
/// output is then a sum in input order, with the same bits at any vector width.
class Polyphase {
 public:
  /// Output j weighs input k by `response(j * down / up - k)`, which is 0 from `half_length` out.
  Polyphase(int up, int down, double half_length, const std::function<double(double)>& response);
  /// A plain filter: an odd number of taps, centred.
  explicit Polyphase(std::span<const float> taps);

  /// Writes outputs from `first` on, which must be a multiple of `up`.
  void apply(const SampleSource& input, std::span<float> output, std::ptrdiff_t first = 0) const;

  std::size_t bytes() const { return table_.coefficients.size() * sizeof(float); }

  /// The phases repeat after a period of whole vectors.
  struct Table {
    std::size_t lanes;
    std::size_t period_outputs;
    std::size_t period_inputs;
    std::size_t taps;
    std::vector<std::size_t> first_inputs;  ///< Of each vector in a period.
    AlignedFloats coefficients;             ///< By vector, tap and lane.
  };

 private:
  int up_;
  int down_;
  std::ptrdiff_t reach_;  ///< How far before its own time an output's first input lies.
  Table table_;
};

/// Enough periods at once to hide the latency of a multiply-add, in the 16 registers of AVX2.
inline constexpr std::size_t periods_in_flight = 10;

std::size_t polyphase_lanes();
void run_polyphase(const Polyphase::Table& table, const float* input, std::size_t periods,
                   float* output);

}  // namespace badline::detail
