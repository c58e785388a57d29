#include <array>

#include "codecs/codecs.hpp"
#include "codecs/narrowband_concealer.hpp"

namespace badline::detail {
namespace {

/// SpanDSP's companding as tables. Neither law looks at a sample's two lowest bits.
struct G711Tables {
  explicit G711Tables(G711Law law) {
    for (std::size_t i = 0; i < codes.size(); ++i) {
      // SpanDSP's mu-law negates a negative sample, where the ITU takes its one's complement.
      const int sample = static_cast<std::int16_t>(i << 2) | 3;
      codes[i] = law == G711Law::a ? linear_to_alaw(sample)
                                   : linear_to_ulaw(sample < 0 ? sample - 2 : sample);
    }
    for (std::size_t code = 0; code < samples.size(); ++code) {
      samples[code] = law == G711Law::a ? alaw_to_linear(code) : ulaw_to_linear(code);
    }
  }

  std::array<std::uint8_t, 1 << 14> codes;
  std::array<std::int16_t, 256> samples;
};

class G711Codec : public FrameCodec {
 public:
  explicit G711Codec(const G711Tables& tables) : tables_(tables) {}

  Format format() const override { return {8000, frame_samples, 0, frame_samples}; }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    const std::uint8_t* const codes = tables_.codes.data();
#pragma GCC unroll 8
    for (std::size_t i = 0; i < frame_samples; ++i) {
      packet[i] = codes[static_cast<std::uint16_t>(frame[i]) >> 2];
    }
    return frame_samples;
  }

  void decode(Packet packet, std::span<float> frame) override {
    std::array<std::int16_t, frame_samples> decoded;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < frame_samples; ++i) decoded[i] = tables_.samples[packet[i]];
    concealer_.pass(decoded, frame);
  }

  void conceal(Packet, std::span<float> frame) override { concealer_.fill(frame); }

 private:
  static constexpr std::size_t frame_samples = 160;

  const G711Tables& tables_;
  NarrowbandConcealer concealer_;
};

}  // namespace

std::unique_ptr<FrameCodec> make_g711(G711Law law) {
  static const G711Tables mu(G711Law::mu);
  static const G711Tables a(G711Law::a);
  return std::make_unique<G711Codec>(law == G711Law::mu ? mu : a);
}

}  // namespace badline::detail
