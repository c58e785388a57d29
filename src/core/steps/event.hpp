#pragma once

#include "steps/excerpt.hpp"

// An event is a stretch of a bank's recording that sounds over a part of the clip.
namespace badline::detail {

/// Chooses a lively stretch of the excerpt's recording, and puts it `place` (from 0 to 1) of the
/// way through the clip. Gives `file`, `offset_s`, `start_s` and `end_s`.
Value::Map draw_event(DrawContext& step, const Excerpt& excerpt, double duration_s, double place);

/// Adds such an event, faded in and out, at a mean power of `gain` squared.
void add_event(StepContext& step, const Bank& bank, const Value& event, float gain);

/// A stream has no end to draw events up to. It gets a `pool` of lively stretches of the excerpts
/// that `draw` hands over when asked for so many.
void draw_event_pool(DrawContext& step, double duration_s,
                     const std::function<void(std::size_t, const ExcerptTaker&)>& draw);

/// Adds one event of that pool, at a drawn time, to every `period_s` of a stream. The first comes
/// early enough for a short call to have it.
void add_events_for_ever(StepContext& step, const Bank& bank, double duration_s, double period_s,
                         float gain);

}  // namespace badline::detail
