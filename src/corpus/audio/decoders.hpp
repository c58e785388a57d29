#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "audio/sound_file.hpp"
#include "storage/stored_bytes.hpp"

// Audio that libsndfile cannot read as it is, in a form that it can. Failures throw AudioError with
// the cause alone.
namespace badline::detail {

/// What a manifest's shell command prints.
StoredBytes run_audio_command(const std::string& command);

/// The first audio stream, with its own rate and channels.
StoredBytes decode_with_ffmpeg(const StoredBytes& media);

/// Every frame of an MP3 file.
StoredBytes decode_mpeg(const StoredBytes& tagged);

/// Each stream of a chained Ogg file, end to end.
StoredBytes decode_ogg_chain(const StoredBytes& media);

/// Writes interleaved samples to a scratch file.
class DecodedWriter {
 public:
  DecodedWriter(int descriptor, int sample_rate, int channels);
  void write(std::span<const float> samples);
  /// All that is left to read of `sound`.
  void write_rest(SNDFILE* sound);

 private:
  int descriptor_;
  int channels_;
  std::size_t room_;
};

}  // namespace badline::detail
