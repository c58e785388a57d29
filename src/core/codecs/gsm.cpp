#include <array>

#include "codecs/codecs.hpp"
#include "codecs/narrowband_concealer.hpp"

namespace badline::detail {
namespace {

class GsmCodec : public FrameCodec {
 public:
  Format format() const override { return {8000, frame_samples, 0, 33}; }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    return gsm0610_encode(encoder_.get(), packet, frame.data(), frame_samples);
  }

  void decode(Packet packet, std::span<float> frame) override {
    std::array<std::int16_t, frame_samples> decoded;
    gsm0610_decode(decoder_.get(), decoded.data(), packet.data(), static_cast<int>(packet.size()));
    concealer_.pass(decoded, frame);
  }

  void conceal(Packet, std::span<float> frame) override { concealer_.fill(frame); }

 private:
  static constexpr std::size_t frame_samples = 160;
  using State = CodecState<gsm0610_state_t, gsm0610_free>;

  State encoder_{gsm0610_init(nullptr, GSM0610_PACKING_VOIP)};
  State decoder_{gsm0610_init(nullptr, GSM0610_PACKING_VOIP)};
  NarrowbandConcealer concealer_;
};

}  // namespace

std::unique_ptr<FrameCodec> make_gsm() { return std::make_unique<GsmCodec>(); }

}  // namespace badline::detail
