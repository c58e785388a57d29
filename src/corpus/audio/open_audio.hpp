#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "audio/sound_file.hpp"
#include "badline/manifest.hpp"

namespace badline::detail {

/// Throws AudioError with the cause alone.
StoredBytes open_file_or_member(const std::string& path);

/// Audio from a file, an archive, a command or ffmpeg, open in libsndfile.
/// Faults throw AudioError with the cause alone.
class OpenAudio {
 public:
  /// With `keep`, what a program decodes is kept for other readers of the same recording.
  OpenAudio(const std::string& path, AudioSource source, bool keep);
  OpenAudio(const OpenAudio&) = delete;
  OpenAudio& operator=(const OpenAudio&) = delete;

  SNDFILE* sound() const { return sound_.get(); }
  const SF_INFO& info() const { return info_; }
  std::size_t bytes() const { return input_.bytes.size; }
  /// MP3 and Ogg have no exact count in their headers, nor has FLAC that was written to a pipe.
  std::optional<std::size_t> stated_frames() const;

  /// Seeking in those formats is slow or inexact, so this swaps them for a decoded copy, which all
  /// readers of the recording share. It goes back to the start.
  void make_seekable();

 private:
  /// Returns the cause of a failure, else nothing.
  std::string try_open(StoredBytes bytes);
  void open(StoredBytes bytes);
  void write_decoded(int descriptor);

  std::string identity_;
  SoundInput input_;
  SF_INFO info_{};
  SoundFile sound_;
};

}  // namespace badline::detail
