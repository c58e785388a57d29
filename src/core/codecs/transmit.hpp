#pragma once

#include "badline/step.hpp"
#include "codecs/frame_codec.hpp"

namespace badline::detail {

/// A codec's step type, with the parameters and checks of the network added to its own.
StepType with_network(StepType codec_step);

/// `dtx`, for a codec that can hold packets back.
Parameter dtx_parameter();

/// The share of packets that the step's network loses or makes late, in the long run.
double expected_loss_rate(const StepContext& step, double frame_ms);
/// The most that the recipe can draw for that.
double highest_loss_rate(const StepSetup& setup, double frame_ms);

/// Brings the audio within full scale at this rate, for what works in 16 bits. A clip is scaled
/// down, and a stream is limited.
void make_headroom(StepContext& step, int sample_rate, float stream_limit = 1);

/// Sends the audio through a codec and the step's network, keeping its length and timing.
void transmit(StepContext& step, std::unique_ptr<FrameCodec> codec);

}  // namespace badline::detail
