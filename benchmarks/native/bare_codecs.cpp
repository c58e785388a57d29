#include "bare_codecs.hpp"

#include <benchmark/benchmark.h>
#include <opus.h>

#include <cmath>
#include <vector>

namespace badline::benchmarks {
namespace {

void bare_opus(const Value& step, std::span<const std::int16_t> samples) {
  constexpr int rate = 16000;
  OpusEncoder* encoder = opus_encoder_create(rate, 1, OPUS_APPLICATION_VOIP, nullptr);
  OpusDecoder* decoder = opus_decoder_create(rate, 1, nullptr);
  opus_encoder_ctl(encoder, OPUS_SET_SIGNAL(OPUS_SIGNAL_VOICE));
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(std::lround(step.at("bitrate_kbps").number() * 1000)));
  opus_encoder_ctl(encoder, OPUS_SET_COMPLEXITY(step.at("complexity").integer()));
  if (step.find("bandwidth_complexity")) {
    const bool narrow = step.at("coded_bandwidth") == "narrow";
    const int bandwidth = narrow ? OPUS_BANDWIDTH_NARROWBAND : OPUS_BANDWIDTH_WIDEBAND;
    opus_encoder_ctl(encoder, OPUS_SET_BANDWIDTH(bandwidth));
  }
  const int frame = static_cast<int>(step.at("frame_ms").number() * rate / 1000);
  std::vector<std::int16_t> decoded(samples.size());
  unsigned char packet[4000];
  for (std::size_t start = 0; start + frame <= samples.size(); start += frame) {
    const int size = opus_encode(encoder, &samples[start], frame, packet, sizeof packet);
    benchmark::DoNotOptimize(opus_decode(decoder, packet, size, &decoded[start], frame, 0));
  }
  opus_encoder_destroy(encoder);
  opus_decoder_destroy(decoder);
}

}  // namespace

const std::map<std::string, BareCodec>& bare_codecs() {
  static const std::map<std::string, BareCodec> codecs = {
      {"opus", {16000, bare_opus}},
  };
  return codecs;
}

}  // namespace badline::benchmarks
