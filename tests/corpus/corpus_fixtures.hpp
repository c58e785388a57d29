#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "badline/manifest.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "support/command.hpp"

namespace badline::test {

/// Noise that 16 bits hold exactly.
inline std::vector<float> exact_hiss(std::size_t count, std::uint64_t seed = 0) {
  Random random(seed);
  std::vector<float> samples(count);
  for (float& sample : samples) sample = (static_cast<float>(random.below(8192)) - 4096) / 32768;
  return samples;
}

/// The bytes of a 16-bit WAV file at 8 kHz.
inline std::string wav_of_channels(const std::vector<std::vector<float>>& channels) {
  std::string bytes;
  const auto put = [&](std::int64_t number, int size) {
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  };
  const auto frame = 2 * std::ssize(channels);
  bytes += "RIFF";
  put(36 + frame * std::ssize(channels[0]), 4);
  bytes += "WAVEfmt ";
  put(16, 4), put(1, 2), put(frame / 2, 2), put(8000, 4), put(8000 * frame, 4), put(frame, 2);
  put(16, 2);
  bytes += "data";
  put(frame * std::ssize(channels[0]), 4);
  for (std::size_t i = 0; i < channels[0].size(); ++i) {
    for (const auto& channel : channels) put(std::lround(channel[i] * 32768), 2);
  }
  return bytes;
}

inline std::string hiss_wav(std::size_t count, std::uint64_t seed = 0) {
  return wav_of_channels({exact_hiss(count, seed)});
}

inline std::vector<float> slice_of(const std::vector<float>& samples, std::size_t start,
                                   std::size_t count) {
  return {samples.data() + start, samples.data() + start + count};
}

inline void run_or_fail(std::vector<std::string> arguments) {
  const CommandResult result = Process(std::move(arguments)).wait();
  ASSERT_EQ(result.status, 0) << result.err;
}

inline std::vector<std::string> ids_in(const std::vector<Clip>& clips) {
  std::vector<std::string> ids;
  ids.reserve(clips.size());
  for (const Clip& clip : clips) ids.push_back(clip.id);
  return ids;
}

inline std::string field_text(const Clip& clip, const char* key) {
  return clip.fields().at(key).to_text();
}

inline std::vector<Clip> clips_of_rows(const std::vector<Value>& rows) {
  std::string text;
  for (const Value& row : rows) text += row.to_json() + "\n";
  const TempFolder folder;
  return read_clips(folder.write("rows.jsonl", text), {.audio_root = "/corpus"});
}

inline std::vector<Clip> reordered(std::vector<Clip> clips) {
  std::ranges::sort(clips, {}, [](const Clip& clip) { return derive_seed(1, clip.id); });
  return clips;
}

/// Changes the working folder while it lives.
class InFolder {
 public:
  explicit InFolder(const std::filesystem::path& folder) { current_path(folder); }
  InFolder(const InFolder&) = delete;
  InFolder& operator=(const InFolder&) = delete;
  ~InFolder() {
    std::error_code gone;
    current_path(before_, gone);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

using IdList = std::vector<std::string>;

}  // namespace badline::test
