#include "codecs/opus.hpp"

#include <algorithm>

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

std::optional<int> bandwidth_named(const std::string& name) {
  const auto found = std::ranges::find(opus_bandwidths, name, &OpusBandwidth::name);
  return found == opus_bandwidths.end() ? std::optional<int>() : found - opus_bandwidths.begin();
}

/// The rate from which libopus sends FEC depends on its version and on every setting, so it is
/// asked.
void check_fec(const StepSetup& setup) {
  OpusSettings settings{.sample_rate = opus_rate_for(setup.sample_rate()),
                        .complexity = static_cast<int>(setup.highest("complexity"))};
  for (const Value& frame_ms : setup.values("frame_ms")) {
    settings.frame_ms = frame_ms.number();
    settings.fec_loss_rate = highest_loss_rate(setup, settings.frame_ms);
    if (settings.fec_loss_rate == 0) fail("fec has no effect without loss or jitter");
    for (const Value& bandwidth : setup.values("bandwidth")) {
      settings.bandwidth = bandwidth_named(bandwidth.string());
      // At the highest rates it may change to CELT, which has no FEC.
      const double lowest = setup.lowest("bitrate_kbps");
      for (double kbps = setup.highest("bitrate_kbps"); kbps >= lowest; kbps -= 2) {
        settings.bitrate_kbps = kbps;
        if (opus_sends_fec(settings)) return;
      }
    }
  }
  fail(
      "fec has no effect: libopus sends none at {} kbps with {:.2g}% loss. Raise either, or leave "
      "fec out",
      setup.highest("bitrate_kbps"), 100 * settings.fec_loss_rate.value_or(0));
}

void check_opus(const StepSetup& setup) {
  for (const OpusBandwidth& bandwidth : opus_bandwidths) {
    if (!setup.may_be("bandwidth", bandwidth.name)) continue;
    if (bandwidth.sample_rate > opus_rate_for(setup.sample_rate())) {
      fail("bandwidth {} needs a sample_rate of {}", bandwidth.name, bandwidth.sample_rate);
    }
  }
  if (setup.is_replay()) return;  // One draw may well be without effect.
  if (setup.has("bandwidth_complexity") && !setup.may_be("bandwidth", "auto")) {
    fail("bandwidth_complexity has no effect unless bandwidth is auto");
  }
  if (setup.may_be("fec", true)) check_fec(setup);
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
  settings.bandwidth = bandwidth_named(step.text("bandwidth"));
  if (!settings.bandwidth && step.has("bandwidth_complexity")) {
    OpusSettings model = settings;
    model.complexity = step.integer("bandwidth_complexity");
    settings.bandwidth = opus_first_bandwidth(model);
  }
  transmit(step, make_opus(settings));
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
