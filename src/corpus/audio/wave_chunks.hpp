#pragma once

#include <cstddef>
#include <optional>

#include "storage/stored_bytes.hpp"

namespace badline::detail {

/// Where the audio of a WAV file truly lies.
struct WaveData {
  std::size_t start;
  std::size_t size;
  bool is_misstated;  ///< The recorder left the size at zero, behind, or a little too large.
  bool is_mpeg;

  /// Nothing for any other file. Throws AudioError if MP3 data is cut off.
  static std::optional<WaveData> of(const StoredBytes& file);
  /// A copy of the file with true sizes.
  StoredBytes mended(const StoredBytes& file) const;
};

}  // namespace badline::detail
