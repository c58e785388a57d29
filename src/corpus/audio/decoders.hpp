#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "storage/stored_bytes.hpp"

// Audio that libsndfile cannot read as it is, in a form that it can. Failures throw AudioError with
// the cause alone.
namespace badline::detail {

/// What a manifest's shell command prints.
StoredBytes run_audio_command(const std::string& command);

/// The first audio stream, with its own rate and channels.
StoredBytes decode_with_ffmpeg(const StoredBytes& media);

/// Every frame of an MP3 file.
StoredBytes decode_mpeg(const StoredBytes& media);

/// Writes interleaved samples to a scratch file.
class DecodedWriter {
 public:
  DecodedWriter(int descriptor, int sample_rate, int channels);
  void write(std::span<const float> samples);

 private:
  int descriptor_;
  std::size_t room_;
};

}  // namespace badline::detail
