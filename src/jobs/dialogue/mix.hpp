#pragma once

#include <span>
#include <string>

#include "dialogue/deal.hpp"

namespace badline::detail {

/// Loads a script's clips, times them, degrades each speaker's side and adds the sides up.
Dialogue mix_dialogue(const std::string& id, const Script& script,
                      std::span<const Utterance> utterances, const DialogueOptions& options);

}  // namespace badline::detail
