#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "badline/manifest.hpp"

namespace badline::detail {

/// How far a segment may run past its recording, as rounded durations do.
inline constexpr double max_overshoot_s = 0.5;

/// Whether a folder search takes this file, going by its extension.
bool is_audio_file(const std::filesystem::path& path);

struct FrameRange {
  std::size_t start = 0;
  std::size_t count = 0;
};

/// An open recording, read as mono. Faults throw AudioError, starting with the path.
class AudioReader {
 public:
  /// Opens the clip's recording and channel. `again` says that it will be opened more than once,
  /// which is assumed of a clip that is part of its recording.
  explicit AudioReader(const Clip& clip, bool again = false);
  ~AudioReader();

  int sample_rate() const;
  int channels() const;
  /// Where a segment lies.
  FrameRange locate(const Segment& segment);
  std::vector<float> read(const Segment& segment);
  /// Exactly these frames, from a range that `locate` gave.
  std::vector<float> read(FrameRange range);

 private:
  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace badline::detail
