#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "audio/recordings.hpp"
#include "badline/write_manifest.hpp"

namespace badline::detail {

void write_kaldi(std::span<const Clip> clips, const std::filesystem::path& folder, int threads);
void write_lhotse(std::span<const Clip> clips, const std::filesystem::path& path, int threads);

/// Marks a Kaldi folder as one that may be written again.
inline constexpr const char* kaldi_marker = ".badline-kaldi";

/// Writes `row(i)` for each index as a line of JSON.
void write_json_lines(const std::filesystem::path& path, std::size_t count, int threads,
                      const std::function<Value(std::size_t)>& row);

/// One word for a shell, whatever it holds.
std::string shell_word(std::string_view text);

/// The command that prints a clip's recording, or nothing if that is a plain file.
std::string printing_command(const Clip& clip);

struct RecordingShape {
  int sample_rate = 0;
  std::size_t samples = 0;
  int channels = 0;

  /// From the row if Lhotse stated it, else from the audio.
  static RecordingShape of(const Clip& clip, const Value& fields);
  double duration_s() const { return static_cast<double>(samples) / sample_rate; }
  /// How much of the clip lies within the recording. Throws AudioError if too little does.
  double duration_s(const Clip& clip) const;
};

}  // namespace badline::detail
