#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "badline/trace.hpp"

namespace badline {

namespace detail {
class Pipeline;
}

struct StreamOptions {
  /// The level of the input while someone speaks. Steps that would measure a clip go by it.
  double speech_level_dbov = -26;
  /// 0 for the recipe's rate.
  int output_rate = 0;
  /// Opens the output with `latency` samples of silence, so that every call, the first ones too,
  /// gives as much time as it took.
  bool pad_start = false;
};

/// One call on its way through a graph; `Graph::stream` makes it. The output is the same however
/// the input is cut. One thread at a time may use a stream, and streams share nothing that changes.
class Stream {
 public:
  explicit Stream(std::unique_ptr<detail::Pipeline> pipeline);
  Stream(Stream&& other) noexcept;
  Stream& operator=(Stream&& other) noexcept;
  ~Stream();

  /// Takes any number of mono samples, and gives the output up to `latency` before their end.
  /// Throws AudioError, and takes none of them, if one is not finite.
  std::vector<float> process(std::span<const float> audio);
  /// The same into the start of `buffer`, with no lock, allocation or reading. The buffer may be
  /// the input, unless the output runs faster. Throws UsageError, and takes nothing, if it is
  /// shorter than `output_size`.
  std::span<float> process(std::span<const float> audio, std::span<float> buffer);
  /// How many samples the next call gives for this many.
  std::size_t output_size(std::size_t input_size) const;

  /// Ends the call, and gives the output that was held back.
  std::vector<float> finish();

  /// By how many output samples the output trails the input. It never changes.
  std::size_t latency() const;
  /// Of the output.
  int sample_rate() const;
  /// What was drawn, and what has been measured so far.
  Trace trace() const;

 private:
  std::unique_ptr<detail::Pipeline> pipeline_;
};

}  // namespace badline
