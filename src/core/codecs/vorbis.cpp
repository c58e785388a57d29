#include <vorbis/vorbisenc.h>

#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "codecs/codecs.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

void vorbis_checked(int result) {
  if (result < 0) fail<AudioError>("libvorbis failed with code {}", result);
}

/// What an encoder or a decoder holds.
struct VorbisSide {
  VorbisSide() {
    vorbis_info_init(&info);
    vorbis_comment_init(&comment);
  }
  VorbisSide(const VorbisSide&) = delete;
  VorbisSide& operator=(const VorbisSide&) = delete;
  ~VorbisSide() {
    vorbis_block_clear(&block);
    vorbis_dsp_clear(&state);
    vorbis_comment_clear(&comment);
    vorbis_info_clear(&info);
  }

  vorbis_info info{};
  vorbis_comment comment{};
  vorbis_dsp_state state{};
  vorbis_block block{};
};

class VorbisCodec : public FrameCodec {
 public:
  VorbisCodec(int sample_rate, double quality) : rate_(sample_rate) {
    vorbis_checked(
        vorbis_encode_init_vbr(&encoder_.info, 1, rate_, static_cast<float>(quality / 10)));
    vorbis_checked(vorbis_analysis_init(&encoder_.state, &encoder_.info));
    vorbis_checked(vorbis_block_init(&encoder_.state, &encoder_.block));
    ogg_packet headers[3];
    vorbis_checked(vorbis_analysis_headerout(&encoder_.state, &encoder_.comment, &headers[0],
                                             &headers[1], &headers[2]));
    for (ogg_packet& header : headers) {
      vorbis_checked(vorbis_synthesis_headerin(&decoder_.info, &decoder_.comment, &header));
    }
    vorbis_checked(-vorbis_synthesis_init(&decoder_.state, &decoder_.info));
    vorbis_checked(vorbis_block_init(&decoder_.state, &decoder_.block));
    long_block_ = vorbis_info_blocksize(&encoder_.info, 1);
  }

  Format format() const override {
    // No more than the shortest packet holds, so that one packet for each frame keeps up.
    // A block waits for the end of the next, and for the search for attacks that sets its size.
    return {.sample_rate = rate_,
            .frame_samples = 128,
            .max_packet_bytes = std::size_t{1} << 16,
            .held_samples = 3 * long_block_ / 2 + 512};
  }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    const int size = static_cast<int>(frame.size());
    from_int16(frame, vorbis_analysis_buffer(&encoder_.state, size)[0]);
    vorbis_checked(vorbis_analysis_wrote(&encoder_.state, size));
    samples_ += frame.size();
    return take_packet(packet);
  }

  std::size_t drain(std::uint8_t* packet) override {
    if (!std::exchange(ended_, true)) vorbis_checked(vorbis_analysis_wrote(&encoder_.state, 0));
    return take_packet(packet);
  }

  std::size_t samples_in(Packet packet) override {
    const std::size_t before = std::exchange(last_block_, block_size(packet));
    return before == 0 ? 0 : (before + last_block_) / 4;
  }

  void decode(Packet packet, std::span<float> frame) override {
    ogg_packet wrapped = wrap(packet);
    vorbis_checked(vorbis_synthesis(&decoder_.block, &wrapped));
    vorbis_checked(vorbis_synthesis_blockin(&decoder_.state, &decoder_.block));
    float** channels = nullptr;
    const int ready = vorbis_synthesis_pcmout(&decoder_.state, &channels);
    if (ready != std::ssize(frame)) fail<AudioError>("libvorbis could not decode a packet");
    if (ready > 0) std::copy_n(channels[0], ready, frame.begin());
    vorbis_checked(vorbis_synthesis_read(&decoder_.state, ready));
  }

  // The first byte says which window a packet has. One that ends there has no spectrum.
  Packet muted(Packet lost) override { return lost.first(1); }

  Value::Map measurements() const override {
    if (samples_ == 0) return {};
    const double kbps = 0.008 * static_cast<double>(bytes_) * rate_ / static_cast<double>(samples_);
    return {{"coded_kbps", std::round(kbps * 100) / 100}};
  }

 private:
  static ogg_packet wrap(Packet packet) {
    return {.packet = const_cast<std::uint8_t*>(packet.data()),
            .bytes = std::ssize(packet),
            .granulepos = -1};
  }

  std::size_t block_size(Packet packet) {
    ogg_packet wrapped = wrap(packet);
    return vorbis_packet_blocksize(&decoder_.info, &wrapped);
  }

  std::size_t take_packet(std::uint8_t* packet) {
    if (vorbis_analysis_blockout(&encoder_.state, &encoder_.block) != 1) return 0;
    ogg_packet made{};
    vorbis_checked(vorbis_analysis(&encoder_.block, &made));
    const auto size = static_cast<std::size_t>(made.bytes);
    if (size > format().max_packet_bytes) fail<AudioError>("a Vorbis packet of {} bytes", size);
    std::copy_n(made.packet, size, packet);
    bytes_ += size;
    return size;
  }

  int rate_;
  VorbisSide encoder_;
  VorbisSide decoder_;
  std::size_t long_block_ = 0;
  std::size_t last_block_ = 0;
  std::size_t samples_ = 0;
  std::size_t bytes_ = 0;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<FrameCodec> make_vorbis(int sample_rate, double quality) {
  return std::make_unique<VorbisCodec>(sample_rate, quality);
}

}  // namespace badline::detail
