#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "badline/samples.hpp"
#include "badline/version.hpp"

namespace badline {

/// A part of a recording. The default is all of it.
struct Segment {
  double offset_s = 0;
  std::optional<double> duration_s;
  std::optional<int> channel;  ///< From 0. Without it, the channels are mixed.

  bool operator==(const Segment&) const = default;
};

/// Reads audio as mono: what libsndfile reads, and other formats through the ffmpeg program. A path
/// such as shard.tar/clip.wav names a member of an archive. Throws AudioError, with path and cause.
Audio load(const std::filesystem::path& path, const Segment& segment = {});

/// `core_versions()`, and that of the library that reads audio files.
Value versions();

enum class AudioFormat { wav, wav_float, flac, wav_ulaw, wav_alaw };

/// Writes a file that appears whole or not at all. Unless `format` is given, the extension (.wav or
/// .flac) chooses a 16-bit format, for which samples beyond full scale are an error.
void save(const std::filesystem::path& path, std::span<const float> samples, int sample_rate,
          std::optional<AudioFormat> format = {});

}  // namespace badline
