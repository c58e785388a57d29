// Calls made from known speech, with known faults.
#pragma once

#include <string>
#include <vector>

#include "badline/profile.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

/// All 25 s of the real speech that every test run has.
inline const Samples& long_speech() {
  static const Samples all = [] {
    Samples joined;
    for (const Clip& clip : read_clips(speech_folder)) {
      const Samples part = centred(load(clip).samples);
      joined.insert(joined.end(), part.begin(), part.end());
    }
    return joined;
  }();
  return all;
}

inline Samples words_with_no_pause() {
  return {long_speech().begin() + 16000, long_speech().begin() + 32000};
}

inline Profile profile_of(const Samples& samples, int sample_rate = 16000) {
  const TempFolder folder;
  save(folder / "call.wav", samples, sample_rate, AudioFormat::wav_float);
  return profile(read_clips(folder / "call.wav"));
}

inline Profile profile_after(std::string_view steps, int sample_rate = 16000) {
  return profile_of(graph_of(steps, {}, sample_rate)(long_speech(), 16000, {.id = "call"}).audio,
                    sample_rate);
}

/// Writes what the graph makes of `count` clips, going round them, and lists the files.
inline std::vector<Clip> make_calls(const Graph& graph, const std::vector<Clip>& clips,
                                    std::size_t count, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (std::size_t i = 0; i < count; ++i) {
    const Output call = graph(clips[i % clips.size()], i);
    save(folder / ("private-" + std::to_string(i) + ".wav"), call.audio, call.sample_rate);
  }
  return read_clips(folder);
}

}  // namespace badline::test
