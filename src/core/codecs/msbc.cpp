#include <sbc/sbc.h>

#include <array>

#include "base/fail.hpp"
#include "codecs/codecs.hpp"
#include "dsp/conceal.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

class SbcState {
 public:
  SbcState() {
    if (sbc_init_msbc(&state_, 0) != 0) throw std::bad_alloc();
  }
  SbcState(const SbcState&) = delete;
  SbcState& operator=(const SbcState&) = delete;
  ~SbcState() { sbc_finish(&state_); }

  sbc_t* get() { return &state_; }

 private:
  sbc_t state_{};
};

class MsbcCodec : public FrameCodec {
 public:
  Format format() const override { return {16000, frame_samples, 73, packet_bytes}; }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    ssize_t written = 0;
    sbc_encode(encoder_.get(), frame.data(), frame.size_bytes(), packet, packet_bytes, &written);
    if (written != packet_bytes) fail<AudioError>("the mSBC encoder failed");
    return packet_bytes;
  }

  void decode(Packet packet, std::span<float> frame) override {
    std::array<std::int16_t, frame_samples> decoded;
    std::size_t written = 0;
    sbc_decode(decoder_.get(), packet.data(), packet.size(), decoded.data(), sizeof decoded,
               &written);
    if (written != sizeof decoded) fail<AudioError>("the mSBC decoder failed");
    from_int16(decoded, frame.data());
    concealer_.pass(frame);
  }

  // libsbc has no concealment. Headsets repeat the last pitch period, as this does.
  void conceal(Packet, std::span<float> frame) override { concealer_.fill_frame(frame); }

 private:
  static constexpr std::size_t frame_samples = 120;
  static constexpr ssize_t packet_bytes = 57;

  SbcState encoder_;
  SbcState decoder_;
  Concealer concealer_{16000};
};

}  // namespace

std::unique_ptr<FrameCodec> make_msbc() { return std::make_unique<MsbcCodec>(); }

}  // namespace badline::detail
