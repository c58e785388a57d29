#pragma once

#include <algorithm>
#include <functional>

#include "support/signals.hpp"

namespace badline::test {

/// All that a stream gives for the audio, in pieces whose sizes `next_size` gives.
inline Samples streamed(Stream& stream, std::span<const float> audio,
                        const std::function<std::size_t()>& next_size) {
  Samples all;
  while (!audio.empty()) {
    const std::size_t size = std::min(next_size(), audio.size());
    const Samples out = stream.process(audio.first(size));
    all.insert(all.end(), out.begin(), out.end());
    audio = audio.subspan(size);
  }
  const Samples tail = stream.finish();
  all.insert(all.end(), tail.begin(), tail.end());
  return all;
}

/// In frames of 20 ms at 16 kHz.
inline Output stream_through(const Graph& graph, std::span<const float> audio,
                             const StreamOptions& options = {}, std::string_view id = "clip") {
  Stream stream = graph.stream(16000, {id}, options);
  Samples all = streamed(stream, audio, [] { return 320; });
  return {std::move(all), stream.sample_rate(), stream.trace()};
}

}  // namespace badline::test
