#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/audio.hpp"
#include "badline/recognizer.hpp"

namespace badline::detail {

struct Transcription {
  std::string text;
  std::optional<std::string> error;
  double seconds = 0;  ///< Spent in the recognizer. A batch's time is shared out by duration.
};

/// The recognizer's `info`. Throws UsageError if that cannot be worked with.
RecognizerInfo checked_info(const Recognizer& recognizer);

/// Resamples, cuts and batches the clips as the recognizer needs. One's failure spares the others.
std::vector<Transcription> transcribe_clips(Recognizer& recognizer, const RecognizerInfo& info,
                                            std::vector<Audio> clips);

}  // namespace badline::detail
