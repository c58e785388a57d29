#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "badline/audio.hpp"
#include "badline/recognizer.hpp"

namespace badline::detail {

inline constexpr std::size_t max_concurrency = 256;

struct Transcription {
  std::string text;
  std::optional<std::string> error;
  double seconds = 0;    ///< Spent in the recognizer. A batch's time is shared out by duration.
  double latency_s = 0;  ///< The same, with all of a batch's time. Both are NaN if not known.
};

/// The recognizer's `info`. Throws UsageError if that cannot be worked with.
RecognizerInfo checked_info(const Recognizer& recognizer);

/// Resamples, cuts and batches the clips as the recognizer needs. One's failure spares the others.
std::vector<Transcription> transcribe_clips(Recognizer& recognizer, const RecognizerInfo& info,
                                            std::vector<Audio> clips,
                                            const std::stop_token& stop = {});

}  // namespace badline::detail
