#pragma once

#include <cstddef>
#include <span>

#include "badline/step.hpp"

// What `reverb` shares with the other steps that put a clip through an impulse response.
namespace badline::detail {

/// For a step that reads the rirs bank where `parameter` is "bank".
void check_measured_response(const StepSetup& setup, std::string_view parameter);
/// Records a `file` of the rirs bank, and a `channel` if it has several.
void draw_measured_response(DrawContext& step);
/// Reverberates with the recording that was drawn, aligned on its direct path.
void apply_measured_response(StepContext& step);

/// Convolves the audio, keeping its level. `response[lead]` is the tap that has no delay.
void reverberate(StepContext& step, std::span<const float> response, std::size_t lead);

}  // namespace badline::detail
