#pragma once

#include <span>
#include <string>
#include <vector>

#include "badline/value.hpp"

namespace badline {

/// One utterance of a conversation. Times are in seconds from the clip's start.
struct Turn {
  std::string speaker;
  double start = 0;
  double end = 0;
  std::string text;

  bool operator==(const Turn&) const = default;
};

/// One word of a clip, timed as a turn is.
struct Word {
  std::string text;
  double start = 0;
  double end = 0;

  bool operator==(const Word&) const = default;
};

/// The turns' texts in the order of their starts, with `<sc>` wherever the speaker changes. Each
/// utterance stays whole: one that interrupts another comes after all of it. Turns without text are
/// passed over.
std::string transcript_of(std::span<const Turn> turns);

struct Overlap {
  double speech_s = 0;      ///< The time in which anyone speaks.
  double overlapped_s = 0;  ///< The part of that in which two or more speakers do.

  double share() const { return speech_s > 0 ? overlapped_s / speech_s : 0; }
};

/// A speaker whose own turns overlap counts once.
Overlap measure_overlap(std::span<const Turn> turns);

/// A manifest row's `turns`: a list of {speaker, start, end, text}, timed to the microsecond.
Value turns_field(std::span<const Turn> turns);

}  // namespace badline
