#include <opencore-amrnb/interf_dec.h>
#include <opencore-amrnb/interf_enc.h>
#include <opencore-amrwb/dec_if.h>
#include <vo-amrwbenc/enc_if.h>

#include <cmath>
#include <vector>

#include "codecs/codecs.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t max_amr_bytes = 64;
constexpr int amr_speech_lost = 14;
constexpr int amr_no_data = 15;

struct AmrNarrowband {
  static constexpr FrameCodec::Format format = {8000, 160, 40, max_amr_bytes};
  static constexpr int lost_type = amr_no_data;
  static constexpr auto rates_kbps = amr_nb_kbps;

  explicit AmrNarrowband(bool dtx) : encoder(Encoder_Interface_init(dtx)) {}
  int encode(int mode, const std::int16_t* frame, std::uint8_t* packet) const {
    return Encoder_Interface_Encode(encoder.get(), static_cast<Mode>(mode), frame, packet, 0);
  }
  void decode(const std::uint8_t* packet, std::int16_t* frame) const {
    Decoder_Interface_Decode(decoder.get(), packet, frame, 0);
  }

  CodecState<void, Encoder_Interface_exit> encoder;
  CodecState<void, Decoder_Interface_exit> decoder{Decoder_Interface_init()};
};

struct AmrWideband {
  // The delay is 5 ms of lookahead, and the filters to 12.8 kHz and back. The encoder's arithmetic
  // wraps round on clipped speech near full scale.
  static constexpr FrameCodec::Format format = {16000, 320, 95, max_amr_bytes, 0.7F};
  static constexpr int lost_type = amr_speech_lost;
  static constexpr auto rates_kbps = amr_wb_kbps;

  explicit AmrWideband(bool with_dtx) : dtx(with_dtx) {}
  int encode(int mode, const std::int16_t* frame, std::uint8_t* packet) const {
    return E_IF_encode(encoder.get(), mode, frame, packet, dtx);
  }
  void decode(const std::uint8_t* packet, std::int16_t* frame) const {
    D_IF_decode(decoder.get(), packet, frame, 0);
  }

  bool dtx;
  CodecState<void, E_IF_exit> encoder{E_IF_init()};
  CodecState<void, D_IF_exit> decoder{D_IF_init()};
};

template <class Library>
class AmrCodec : public FrameCodec {
 public:
  AmrCodec(double bitrate_kbps, bool dtx)
      : library_(dtx),
        mode_(std::ranges::find(Library::rates_kbps, bitrate_kbps) - Library::rates_kbps.begin()),
        dtx_(dtx) {}

  Format format() const override { return Library::format; }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    // The narrowband encoder filters its input in place, whatever its declaration says.
    std::ranges::copy(frame, samples_.begin());
    const std::size_t size = library_.encode(mode_, samples_.data(), packet);
    held_back_ += !is_sent({packet, size});
    return size;
  }

  void decode(Packet packet, std::span<float> frame) override {
    // The decoders are told no size, and may read as much as the largest frame.
    std::array<std::uint8_t, max_amr_bytes> padded{};
    std::ranges::copy(packet, padded.begin());
    library_.decode(padded.data(), samples_.data());
    from_int16(samples_, frame.data());
  }

  void conceal(Packet, std::span<float> frame) override {
    const std::uint8_t header = Library::lost_type << 3 | 4;
    AmrCodec::decode({&header, 1}, frame);
  }

  bool is_sent(Packet packet) const override { return (packet[0] >> 3 & 15) != amr_no_data; }

  Value::Map measurements() const override {
    return dtx_ ? Value::Map{{"dtx_packets", held_back_}} : Value::Map();
  }

 private:
  Library library_;
  int mode_;
  bool dtx_;
  int held_back_ = 0;
  std::array<std::int16_t, Library::format.frame_samples> samples_{};
};

/// opencore-amr forgets its gains at a loss, and plays near silence. The standard's decoder
/// (3GPP TS 26.191) goes on with the last frame's parameters, and fades. So this decodes the last
/// packet again, never louder than the frame before, and signals the loss once it has faded.
class ConcealedAmrWideband : public AmrCodec<AmrWideband> {
 public:
  ConcealedAmrWideband(double bitrate_kbps, bool dtx) : AmrCodec(bitrate_kbps, dtx) {
    last_.reserve(max_amr_bytes);
  }

  void decode(Packet packet, std::span<float> frame) override {
    AmrCodec::decode(packet, frame);
    const bool is_speech = (packet[0] >> 3 & 15) < std::ssize(amr_wb_kbps);
    last_.assign(packet.begin(), is_speech ? packet.end() : packet.begin());
    lost_ = 0;
    last_energy_ = sum_of_squares(frame);
    if (gain_ != 1) ramp_to(1, frame.first(frame.size() / 2));
  }

  void conceal(Packet next, std::span<float> frame) override {
    static constexpr std::array fade = {0.8, 0.45, 0.15, 0.0};  // At the end of each lost frame.
    if (last_.empty() || lost_ == fade.size()) {
      AmrCodec::conceal(next, frame);
      return scale(frame, gain_);
    }
    AmrCodec::decode(last_, frame);
    // A packet from the start of a word would swell each time that it is played.
    const double excess = std::sqrt(std::max(1.0, sum_of_squares(frame) / (last_energy_ + 1e-12)));
    const auto target = static_cast<float>(fade[lost_++] / excess);
    const std::size_t quick = excess > 1.4 ? frame.size() / 8 : frame.size();
    ramp_to(target, frame.first(quick));
    scale(frame.subspan(quick), target);
  }

 private:
  void ramp_to(float gain, std::span<float> samples) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[i] *= std::lerp(gain_, gain, static_cast<float>(i + 1) / samples.size());
    }
    gain_ = gain;
  }

  std::vector<std::uint8_t> last_;  ///< Empty in a pause, where comfort noise goes on by itself.
  double last_energy_ = 0;
  std::size_t lost_ = 0;
  float gain_ = 1;
};

}  // namespace

std::unique_ptr<FrameCodec> make_amr_nb(double bitrate_kbps, bool dtx) {
  return std::make_unique<AmrCodec<AmrNarrowband>>(bitrate_kbps, dtx);
}

std::unique_ptr<FrameCodec> make_amr_wb(double bitrate_kbps, bool dtx) {
  return std::make_unique<ConcealedAmrWideband>(bitrate_kbps, dtx);
}

}  // namespace badline::detail
