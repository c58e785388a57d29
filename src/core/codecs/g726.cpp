#include <vector>

#include "codecs/codecs.hpp"
#include "codecs/spandsp.hpp"

namespace badline::detail {
namespace {

// G.726 is defined on G.711's codes, and is run on them here. SpanDSP's shortcut for linear samples
// wraps round where loud speech overshoots 16 bits.
class G726Codec : public FrameCodec {
 public:
  explicit G726Codec(int bitrate_kbps)
      : encoder_(make_state(bitrate_kbps)), decoder_(make_state(bitrate_kbps)) {}

  Format format() const override { return line_->format(); }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    const int size = static_cast<int>(line_->encode(frame, codes()));
    return g726_encode(encoder_.get(), packet, codes_.data(), size);
  }

  void decode(Packet packet, std::span<float> frame) override {
    g726_decode(decoder_.get(), codes_.data(), packet.data(), static_cast<int>(packet.size()));
    line_->decode({codes(), packet.size()}, frame);
  }

  void conceal(Packet, std::span<float> frame) override { line_->conceal({}, frame); }

 private:
  static g726_state_t* make_state(int bitrate_kbps) {
    return g726_init(nullptr, bitrate_kbps * 1000, G726_ENCODING_ULAW, G726_PACKING_NONE);
  }

  std::uint8_t* codes() { return reinterpret_cast<std::uint8_t*>(codes_.data()); }

  CodecState<g726_state_t, g726_free> encoder_;
  CodecState<g726_state_t, g726_free> decoder_;
  std::unique_ptr<FrameCodec> line_ = make_g711(G711Law::mu);
  /// A byte for each sample, although SpanDSP's functions take them as 16-bit words.
  std::vector<std::int16_t> codes_ = std::vector<std::int16_t>(line_->format().frame_samples / 2);
};

}  // namespace

std::unique_ptr<FrameCodec> make_g726(int bitrate_kbps) {
  return std::make_unique<G726Codec>(bitrate_kbps);
}

}  // namespace badline::detail
