#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "badline/dialogue.hpp"

namespace badline::detail {

/// A clip, and where its speech lies.
struct Utterance {
  const Clip* clip;
  double speech_start_s = 0;
  double speech_s = 0;
};

/// Who says what in one conversation.
struct Script {
  std::vector<std::size_t> utterances;  ///< No two in a row are one speaker's.
  std::uint64_t timing_seed = 0;
};

/// Deals the utterances out as conversations, using each once at most. Every one can reach the
/// overlap, and lasts from `shortest_s` to a fifth more than the options' duration.
std::vector<Script> deal_scripts(std::span<const Utterance> utterances,
                                 const DialogueOptions& options, double shortest_s,
                                 std::uint64_t seed);

}  // namespace badline::detail
