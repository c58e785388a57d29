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
/// One read of such a source, which makes its copies in `edge`.
const float* read_zero_padded(std::span<const float> samples, std::ptrdiff_t start,
                              std::size_t count, std::vector<float>& edge);

/// A FIR filter with no delay, which makes `up` outputs for every `down` inputs.
///
/// Two vectors hold the sums over even and odd inputs for a run of neighbouring outputs, and share
/// each broadcast of a pair of inputs. Every sum is in input order, so it has the same bits at any
/// vector width.
class Polyphase {
 public:
  /// Output j weighs input k by `response(j * down / up - k)`, which is 0 from `half_length` out.
  Polyphase(int up, int down, double half_length, const std::function<double(double)>& response);
  /// A plain filter: an odd number of taps, centred.
  explicit Polyphase(std::span<const float> taps);

  /// Makes the outputs from `first` on, which is the start of a period. For whole periods it
  /// allocates nothing.
  void apply(const SampleSource& input, std::span<float> output, std::size_t first = 0) const;

  /// The least number of outputs, from `count` up, that needs no partial period.
  std::size_t whole_periods(std::size_t count) const {
    return (count + table_.period_outputs - 1) / table_.period_outputs * table_.period_outputs;
  }
  /// An output depends on this many inputs before its own time, and at most one more after it.
  std::size_t reach() const { return reach_; }
  /// No input is read further than this outside the periods that are made.
  std::size_t margin() const { return table_.taps; }
  std::size_t bytes() const { return table_.coefficients.size() * sizeof(float); }

  /// The phases repeat after a period of whole vectors.
  struct Table {
    std::size_t lanes;
    std::size_t period_outputs;
    std::size_t period_inputs;
    std::size_t taps;                       ///< An even number.
    std::vector<std::size_t> first_inputs;  ///< Of each vector in a period.
    AlignedFloats coefficients;             ///< By vector, pair of taps, lane and tap.
  };

 private:
  std::ptrdiff_t reach_;
  Table table_;
};

/// Enough periods at once to hide the latency of a multiply-add, in the 16 registers of AVX2.
inline constexpr std::size_t periods_in_flight = 6;

std::size_t polyphase_lanes();
void run_polyphase(const Polyphase::Table& table, const float* input, std::size_t periods,
                   float* output);

}  // namespace badline::detail
