#include <lc3.h>

#include <vector>

#include "base/fail.hpp"
#include "codecs/codecs.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

class Lc3Codec : public FrameCodec {
 public:
  Lc3Codec(int rate, int frame_us, int frame_bytes)
      : format_{rate, static_cast<std::size_t>(lc3_frame_samples(frame_us, rate)),
                static_cast<std::size_t>(lc3_delay_samples(frame_us, rate)),
                static_cast<std::size_t>(frame_bytes)},
        encoder_memory_(lc3_encoder_size(frame_us, rate)),
        decoder_memory_(lc3_decoder_size(frame_us, rate)),
        encoder_(lc3_setup_encoder(frame_us, rate, 0, encoder_memory_.data())),
        decoder_(lc3_setup_decoder(frame_us, rate, 0, decoder_memory_.data())),
        decoded_(format_.frame_samples) {}

  Format format() const override { return format_; }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    const auto bytes = static_cast<int>(format_.max_packet_bytes);
    if (lc3_encode(encoder_, LC3_PCM_FORMAT_S16, frame.data(), 1, bytes, packet) != 0) {
      fail<AudioError>("the LC3 encoder failed");
    }
    return bytes;
  }

  void decode(Packet packet, std::span<float> frame) override {
    if (lc3_decode(decoder_, packet.data(), static_cast<int>(packet.size()), LC3_PCM_FORMAT_S16,
                   decoded_.data(), 1) < 0) {
      fail<AudioError>("the LC3 decoder failed");
    }
    from_int16(decoded_, frame.data());
  }

  // Given no packet, the decoder conceals.
  void conceal(Packet, std::span<float> frame) override { decode({}, frame); }

  Value::Map measurements() const override {
    const double frame_ms =
        1000.0 * static_cast<double>(format_.frame_samples) / format_.sample_rate;
    return {{"coded_kbps", 8 * static_cast<double>(format_.max_packet_bytes) / frame_ms}};
  }

 private:
  Format format_;
  std::vector<std::byte> encoder_memory_;
  std::vector<std::byte> decoder_memory_;
  lc3_encoder_t encoder_;
  lc3_decoder_t decoder_;
  std::vector<std::int16_t> decoded_;
};

}  // namespace

int lc3_rate_for(int sample_rate) {
  for (const int rate : {8000, 16000, 24000, 32000}) {
    if (sample_rate <= rate) return rate;
  }
  return 48000;
}

std::unique_ptr<FrameCodec> make_lc3(int sample_rate, double frame_ms, int frame_bytes) {
  return std::make_unique<Lc3Codec>(sample_rate, static_cast<int>(1000 * frame_ms), frame_bytes);
}

}  // namespace badline::detail
