#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

namespace badline {

inline constexpr int min_sample_rate = 1000;
inline constexpr int max_sample_rate = 768000;

/// Mono audio with full scale at 1.
struct Audio {
  std::vector<float> samples;
  int sample_rate = 0;

  double duration_s() const { return static_cast<double>(samples.size()) / sample_rate; }
};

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

enum class AudioFormat { wav, wav_float, flac };

/// Writes a file that appears whole or not at all. Unless `format` is given, the extension (.wav or
/// .flac) chooses a 16-bit format, for which samples beyond full scale are an error.
void save(const std::filesystem::path& path, std::span<const float> samples, int sample_rate,
          std::optional<AudioFormat> format = {});

/// Changes the sample rate with no delay, giving round(size * to_rate / from_rate) samples. Flat
/// within 0.1 dB up to 0.9 of the lower Nyquist frequency, with aliases 80 dB down.
std::vector<float> resample(std::span<const float> samples, int from_rate, int to_rate);

}  // namespace badline
