#pragma once

#include <cstddef>
#include <span>
#include <stop_token>
#include <string>

#include "badline/recognizer.hpp"

namespace badline::detail {

/// A recognizer in a server or another program. It may take audio at any rate and only up to a
/// size, and its calls include waits that are no part of its latency.
class RemoteRecognizer : public Recognizer {
 public:
  struct Answer {
    std::string text;
    double latency_s = 0;  ///< NaN if it cannot be told from such a wait.
  };

  /// The rate at which to send audio that has this one.
  virtual int rate_for(int sample_rate) const = 0;
  virtual std::size_t max_samples() const = 0;
  /// May throw Cancelled once `stop` is requested.
  virtual Answer ask(std::span<const float> audio, int sample_rate,
                     const std::stop_token& stop) = 0;

  std::string transcribe(std::span<const float> audio) final {
    return ask(audio, info().sample_rate, {}).text;
  }
};

}  // namespace badline::detail
