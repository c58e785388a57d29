#include <array>

#include "codecs/codecs.hpp"
#include "codecs/spandsp.hpp"
#include "dsp/conceal.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t g722_frame_samples = 320;

/// The receive filter of G.722, which joins its two bands. SpanDSP has one too, but lets the result
/// wrap round where loud speech overshoots 16 bits.
class G722BandJoiner {
 public:
  /// Takes pairs of low-band and high-band samples, each doubled, and puts audio in their place.
  void join(std::array<std::int16_t, g722_frame_samples>& samples) {
    for (std::size_t i = 0; i < pairs; ++i) {
      sums_[taps - 1 + i] = static_cast<std::int16_t>((samples[2 * i] + samples[2 * i + 1]) / 2);
      differences_[taps - 1 + i] =
          static_cast<std::int16_t>((samples[2 * i] - samples[2 * i + 1]) / 2);
    }
    std::array<std::int32_t, pairs> even{};
    std::array<std::int32_t, pairs> odd{};
    for (std::size_t tap = 0; tap < taps; ++tap) {
      for (std::size_t i = 0; i < pairs; ++i) {
        even[i] += differences_[i + tap] * weights[taps - 1 - tap];
        odd[i] += sums_[i + tap] * weights[tap];
      }
    }
    for (std::size_t i = 0; i < pairs; ++i) {
      samples[2 * i] = static_cast<std::int16_t>(std::clamp(even[i] >> 11, -32768, 32767));
      samples[2 * i + 1] = static_cast<std::int16_t>(std::clamp(odd[i] >> 11, -32768, 32767));
    }
    std::copy(sums_.begin() + pairs, sums_.end(), sums_.begin());
    std::copy(differences_.begin() + pairs, differences_.end(), differences_.begin());
  }

 private:
  static constexpr std::size_t pairs = g722_frame_samples / 2;
  static constexpr std::size_t taps = 12;
  /// Every other coefficient of the standard's quadrature mirror filter.
  static constexpr std::array<std::int16_t, taps> weights = {3,    -11,  12,  32,   -210, 951,
                                                             3876, -805, 362, -156, 53,   -11};

  std::array<std::int16_t, taps - 1 + pairs> sums_{};
  std::array<std::int16_t, taps - 1 + pairs> differences_{};
};

class G722Codec : public FrameCodec {
 public:
  explicit G722Codec(int bitrate_kbps)
      : encoder_(g722_encode_init(nullptr, bitrate_kbps * 1000, 0)),
        decoder_(g722_decode_init(nullptr, bitrate_kbps * 1000, 0)) {
    decoder_.get()->itu_test_mode = 1;  // It then gives the two bands.
  }

  Format format() const override { return {rate, frame_samples, 22, frame_samples / 2}; }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    return g722_encode(encoder_.get(), packet, frame.data(), frame_samples);
  }

  void decode(Packet packet, std::span<float> frame) override {
    std::array<std::int16_t, frame_samples> decoded;
    g722_decode(decoder_.get(), decoded.data(), packet.data(), static_cast<int>(packet.size()));
    joiner_.join(decoded);
    from_int16(decoded, frame.data());
    concealer_.pass(frame);
  }

  // SpanDSP's concealment is for 8 kHz, so the project's own is used.
  void conceal(Packet, std::span<float> frame) override { concealer_.fill_frame(frame); }

 private:
  static constexpr int rate = 16000;
  static constexpr std::size_t frame_samples = g722_frame_samples;

  CodecState<g722_encode_state_t, g722_encode_free> encoder_;
  CodecState<g722_decode_state_t, g722_decode_free> decoder_;
  G722BandJoiner joiner_;
  Concealer concealer_{rate};
};

}  // namespace

std::unique_ptr<FrameCodec> make_g722(int bitrate_kbps) {
  return std::make_unique<G722Codec>(bitrate_kbps);
}

}  // namespace badline::detail
