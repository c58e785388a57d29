#include "codecs/opus.hpp"

#include "base/fail.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {
namespace {

int opus_rate_for(int sample_rate) {
  for (const OpusBandwidth& bandwidth : opus_bandwidths) {
    if (bandwidth.sample_rate >= sample_rate) return bandwidth.sample_rate;
  }
  return opus_bandwidths.back().sample_rate;
}

void check_opus(const StepSetup& setup) {
  for (const OpusBandwidth& bandwidth : opus_bandwidths) {
    if (!setup.may_be("bandwidth", bandwidth.name)) continue;
    if (bandwidth.sample_rate > opus_rate_for(setup.sample_rate())) {
      fail("bandwidth {} needs a sample_rate of {}", bandwidth.name, bandwidth.sample_rate);
    }
  }
}

void apply_opus(StepContext& step) {
  OpusSettings settings{.sample_rate = opus_rate_for(step.sample_rate()),
                        .bitrate_kbps = step.number("bitrate_kbps"),
                        .complexity = step.integer("complexity"),
                        .frame_ms = step.number("frame_ms"),
                        .dtx = step.flag("dtx")};
  if (step.flag("fec")) {
    // A real sender learns the loss rate from the receiver's reports.
    settings.fec_loss_rate = expected_loss_rate(step, settings.frame_ms);
  }
  for (std::size_t i = 0; i < opus_bandwidths.size(); ++i) {
    if (step.text("bandwidth") == opus_bandwidths[i].name) settings.bandwidth = i;
  }
  if (!settings.bandwidth && step.has("bandwidth_complexity")) {
    OpusSettings model = settings;
    model.complexity = step.integer("bandwidth_complexity");
    settings.bandwidth = opus_first_bandwidth(model);
  }
  transmit(step, *make_opus(settings));
}

}  // namespace

StepType opus_step() {
  using Kind = Parameter::Kind;
  Value::List bandwidths = {"auto"};
  for (const OpusBandwidth& bandwidth : opus_bandwidths) bandwidths.emplace_back(bandwidth.name);
  return with_network(
      {.name = "opus",
       .summary = "A VoIP call through libopus, with its VoIP application and the voice hint.",
       .parameters = {{.name = "bitrate_kbps",
                       .help = "The target of a variable rate.",
                       .min = 5,
                       .max = 256},
                      {.name = "complexity",
                       .help = "The encoder's effort. WebRTC uses 5 on phones and 9 elsewhere.",
                       .kind = Kind::integer,
                       .min = 0,
                       .max = 10,
                       .default_value = 9},
                      {.name = "frame_ms",
                       .help = "The audio in one packet.",
                       .allowed = {10, 20, 40, 60},
                       .default_value = 20},
                      {.name = "bandwidth",
                       .help = "Up to 4, 6, 8, 12 or 20 kHz; auto leaves it to the encoder.",
                       .kind = Kind::text,
                       .allowed = bandwidths,
                       .default_value = "auto"},
                      {.name = "bandwidth_complexity",
                       .help =
                           "Hold an auto bandwidth to what the encoder chooses at this complexity.",
                       .kind = Kind::integer,
                       .min = 0,
                       .max = 10,
                       .optional = true},
                      {.name = "fec",
                       .help = "In-band forward error correction, sized for the drawn loss rate.",
                       .kind = Kind::flag,
                       .default_value = false},
                      dtx_parameter()},
       .check = check_opus,
       .apply = apply_opus});
}

}  // namespace badline::detail
