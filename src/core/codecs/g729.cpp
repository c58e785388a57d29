#include <array>

extern "C" {
#include <bcg729/decoder.h>
#include <bcg729/encoder.h>
}

#include "codecs/codecs.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

class G729Codec : public FrameCodec {
 public:
  Format format() const override { return {8000, frames * samples, 40, frames * bytes}; }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    for (std::size_t i = 0; i < frames; ++i) {
      std::uint8_t written = 0;
      bcg729Encoder(encoder_.get(), &frame[i * samples], packet + i * bytes, &written);
    }
    return frames * bytes;
  }

  void decode(Packet packet, std::span<float> frame) override { play(packet, frame, false); }

  void conceal(Packet, std::span<float> frame) override {
    play(std::array<std::uint8_t, frames * bytes>{}, frame, true);
  }

 private:
  static constexpr std::size_t frames = 2;
  static constexpr std::size_t samples = 80;
  static constexpr std::size_t bytes = 10;

  void play(Packet packet, std::span<float> frame, bool erased) {
    std::array<std::int16_t, frames * samples> decoded;
    for (std::size_t i = 0; i < frames; ++i) {
      bcg729Decoder(decoder_.get(), &packet[i * bytes], bytes, erased, 0, 0, &decoded[i * samples]);
    }
    from_int16(decoded, frame.data());
  }

  CodecState<bcg729EncoderChannelContextStruct, closeBcg729EncoderChannel> encoder_{
      initBcg729EncoderChannel(0)};
  CodecState<bcg729DecoderChannelContextStruct, closeBcg729DecoderChannel> decoder_{
      initBcg729DecoderChannel()};
};

}  // namespace

std::unique_ptr<FrameCodec> make_g729() { return std::make_unique<G729Codec>(); }

}  // namespace badline::detail
