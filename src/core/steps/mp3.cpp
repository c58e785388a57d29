#include "base/fail.hpp"
#include "codecs/codecs.hpp"
#include "codecs/transmit.hpp"

namespace badline::detail {
namespace {

void check_mp3(const StepSetup& setup) {
  const int rate = mp3_rate_for(setup.sample_rate());
  const Parameter at_this_rate{.allowed = mp3_bitrates_kbps(rate)};
  for (const Value& kbps : setup.values("bitrate_kbps")) {
    if (std::ranges::count(at_this_rate.allowed, kbps) > 0) continue;
    fail("at {} Hz, bitrate_kbps must be {}, not {}", rate, at_this_rate.describe_allowed(),
         kbps.to_text());
  }
}

void apply_mp3(StepContext& step) {
  transmit(step, make_mp3(mp3_rate_for(step.sample_rate()), step.integer("bitrate_kbps")));
}

}  // namespace

StepType mp3_step() {
  return with_network(
      {.name = "mp3",
       .summary = "Web audio or a stored recording: MP3 by LAME. Lost frames are muted.",
       .parameters = {{.name = "bitrate_kbps",
                       .help = "The constant rate: up to 64 below 16 kHz, and to 160 below 32 kHz.",
                       .kind = Parameter::Kind::integer,
                       .allowed = {8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 192,
                                   224, 256, 320},
                       .default_value = 32}},
       .check = check_mp3,
       .apply = apply_mp3});
}

}  // namespace badline::detail
