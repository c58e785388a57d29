#include "codecs/transmit.hpp"

#include <algorithm>

#include "codecs/jitter.hpp"
#include "codecs/loss.hpp"
#include "codecs/transmission.hpp"
#include "dsp/levels.hpp"
#include "dsp/limiter.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

Network network_of(StepContext& step, int sample_rate) {
  Network network;
  if (step.has("loss")) {
    const Random random = step.random();
    network.is_lost = draw_losses(step.values().at("loss"), random);
  }
  if (step.has("jitter")) {
    step.random();
    // A generator of its own, so that jitter and loss leave each other's draws alone.
    const Random random(derive_seed(step.values().at("seed").integer(), "jitter"));
    network.is_late = draw_late_packets(step.values().at("jitter"), sample_rate, random);
  }
  return network;
}

}  // namespace

StepType with_network(StepType codec_step) {
  codec_step.parameters.push_back({.name = "loss",
                                   .help = "Packets that never reach the decoder.",
                                   .kind = Parameter::Kind::group,
                                   .optional = true,
                                   .members = loss_parameters()});
  codec_step.parameters.push_back({.name = "jitter",
                                   .help = "Packets that come too late to be played, and are lost.",
                                   .kind = Parameter::Kind::group,
                                   .optional = true,
                                   .members = jitter_parameters()});
  codec_step.check = [own_check = std::move(codec_step.check)](const StepSetup& setup) {
    if (setup.has("loss")) check_loss(setup.group("loss"));
    if (own_check) own_check(setup);
  };
  codec_step.streams = true;
  return codec_step;
}

Parameter dtx_parameter() {
  return {.name = "dtx",
          .help = "Send nothing in pauses, which the decoder fills with comfort noise.",
          .kind = Parameter::Kind::flag,
          .default_value = false};
}

double expected_loss_rate(const StepContext& step, double frame_ms) {
  const double lost = step.has("loss") ? loss_rate(step.values().at("loss")) : 0;
  const double late = step.has("jitter") ? late_rate(step.values().at("jitter"), frame_ms) : 0;
  return lost + (1 - lost) * late;
}

double highest_loss_rate(const StepSetup& setup, double frame_ms) {
  double lost = 0;
  double late = 0;
  if (setup.has("loss")) {
    const StepSetup loss = setup.group("loss");
    const char* const given = loss.has("rate") ? "rate" : "pattern";
    for (const Value& each : loss.values(given))
      lost = std::max(lost, loss_rate(Value::Map{{given, each}}));
  }
  if (setup.has("jitter")) {
    const StepSetup jitter = setup.group("jitter");
    late = late_rate(Value::Map{{"mean_ms", jitter.highest("mean_ms")},
                                {"buffer_ms", jitter.lowest("buffer_ms")}},
                     frame_ms);
  }
  return lost + (1 - lost) * late;
}

void make_headroom(StepContext& step, int sample_rate, float stream_limit) {
  if (step.is_live()) {
    return step.run(
        [&] { return std::make_unique<Limiter>(stream_limit, sample_rate, "headroom_gain_db"); },
        sample_rate);
  }
  if (const double gain_db = fit_full_scale(step.samples_at(sample_rate)); gain_db != 0) {
    step.record("headroom_gain_db", gain_db);
  }
}

void transmit(StepContext& step, std::unique_ptr<FrameCodec> codec) {
  const FrameCodec::Format format = codec->format();
  make_headroom(step, format.sample_rate, format.max_peak);
  auto line =
      std::make_unique<Transmission>(std::move(codec), network_of(step, format.sample_rate));
  if (step.is_live()) return step.append({std::move(line), format.sample_rate});
  const std::span<float> samples = step.samples_at(format.sample_rate);
  const float excess = format.max_peak < 1 ? peak(samples) / format.max_peak : 1;
  if (excess > 1) scale(samples, 1 / excess);
  line->carry(samples);
  if (excess > 1) scale(samples, excess);
  step.record(line->measurements());
}

}  // namespace badline::detail
