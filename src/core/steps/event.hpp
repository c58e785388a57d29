#pragma once

#include "steps/excerpt.hpp"

// An event is a stretch of a bank's recording that sounds over a part of the clip.
namespace badline::detail {

/// Chooses a lively stretch of the excerpt's recording, and puts it `place` (from 0 to 1) of the
/// way through the clip. Gives `file`, `offset_s`, `start_s` and `end_s`.
Value::Map draw_event(DrawContext& step, const Excerpt& excerpt, double duration_s, double place);

/// Adds such an event, faded in and out, at a mean power of `gain` squared.
void add_event(StepContext& step, const Bank& bank, const Value& event, float gain);

}  // namespace badline::detail
