#pragma once

#include <span>
#include <string>

#include "badline/graph.hpp"

namespace badline {

/// An HTML page that needs no other file. It has the clip, and what the graph makes of it in
/// `draws` epochs from `key.epoch` on, each with its trace, spectrogram and audio.
std::string preview(const Graph& graph, std::span<const float> audio, int sample_rate,
                    const ClipKey& key, int draws = 4);

}  // namespace badline
