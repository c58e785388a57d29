#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cli/stop_signals.hpp"

namespace badline::cli {

/// Throws UsageError unless standard input and output can carry samples.
void check_pcm_ends();

/// 16-bit little-endian samples from standard input, as they come.
class PcmReader {
 public:
  /// The rate is for the advice in a message.
  PcmReader(const StopSignals& stop, int sample_rate) : stop_(stop), sample_rate_(sample_rate) {}

  /// Waits for one sample or more, and gives none at the end or once stopped. Throws UsageError if
  /// the input opens with the header of an audio file.
  std::span<const float> read();
  std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  static constexpr std::size_t max_samples = 4096;

  const StopSignals& stop_;
  int sample_rate_;
  std::uint64_t bytes_read_ = 0;
  std::string opening_;
  std::vector<std::int16_t> pcm_ = std::vector<std::int16_t>(max_samples);
  std::vector<float> samples_ = std::vector<float>(max_samples);
};

/// The same to standard output, unbuffered. Once stopped, it writes only what needs no wait.
void write_pcm(std::span<const float> samples, const StopSignals& stop);

}  // namespace badline::cli
