#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "badline/manifest.hpp"

namespace badline::detail {

/// The stated duration, or else the audio's. Throws AudioError.
double duration_of(const Clip& clip);

/// The clips that are cut from one file.
struct RecordingGroup {
  /// Distinct within the corpus: its rows' `recording_id` or its file's stem, where those are.
  std::string name;
  std::vector<std::size_t> clips;  ///< Sorted by id.
};

/// With `by_channel`, each chosen channel of a file is a recording.
std::vector<RecordingGroup> group_by_recording(std::span<const Clip> clips, bool by_channel,
                                               int threads);

/// The order in which to load clips, so that one recording's follow each other.
std::vector<std::size_t> loading_order(std::span<const Clip> clips);

}  // namespace badline::detail
