#include "codecs/opus.hpp"

#include <opus.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/fail.hpp"

namespace badline::detail {
namespace {

int opus_checked(int result) {
  if (result < 0) fail<AudioError>("libopus: {}", opus_strerror(result));
  return result;
}

int bandwidth_of(Packet packet) {
  return opus_checked(opus_packet_get_bandwidth(packet.data())) - OPUS_BANDWIDTH_NARROWBAND;
}

bool has_silk(Packet packet) { return (packet[0] & 0x80) == 0; }

/// Whether a packet carries a copy of the frame before it. By RFC 6716, section 4.2.3, a SILK layer
/// opens with one voice-activity bit for each 20 ms, and then the flag for such a copy.
bool carries_redundancy(Packet packet) {
  if (packet.size() <= 2 || !has_silk(packet)) return false;
  const unsigned char* frames[48];
  opus_int16 sizes[48];
  opus_checked(opus_packet_parse(packet.data(), static_cast<opus_int32>(packet.size()), nullptr,
                                 frames, sizes, nullptr));
  const int activity_bits =
      std::max(1, opus_packet_get_samples_per_frame(packet.data(), 8000) / 160);
  return sizes[0] > 0 && (frames[0][0] >> (7 - activity_bits) & 1) != 0;
}

// OPUS_RESET_STATE leaves FEC state behind, so a codec is never used for a second clip.
class OpusCodec : public FrameCodec {
 public:
  explicit OpusCodec(const OpusSettings& settings) : settings_(settings) {
    int error = 0;
    encoder_.reset(opus_encoder_create(settings.sample_rate, 1, OPUS_APPLICATION_VOIP, &error));
    opus_checked(error);
    decoder_.reset(opus_decoder_create(settings.sample_rate, 1, &error));
    opus_checked(error);

    set(OPUS_SET_SIGNAL(OPUS_SIGNAL_VOICE));
    set(OPUS_SET_BITRATE(static_cast<int>(std::lround(settings.bitrate_kbps * 1000))));
    set(OPUS_SET_COMPLEXITY(settings.complexity));
    set(OPUS_SET_DTX(settings.dtx));
    if (settings.bandwidth)
      set(OPUS_SET_BANDWIDTH(OPUS_BANDWIDTH_NARROWBAND + *settings.bandwidth));
    if (settings.fec_loss_rate) {
      set(OPUS_SET_INBAND_FEC(1));
      set(OPUS_SET_PACKET_LOSS_PERC(
          static_cast<int>(std::ceil(*settings.fec_loss_rate * 100 - 1e-9))));
    }
    opus_checked(opus_encoder_ctl(encoder_.get(), OPUS_GET_LOOKAHEAD(&lookahead_)));
  }

  Format format() const override {
    const auto frame = static_cast<std::size_t>(settings_.sample_rate * settings_.frame_ms / 1000);
    return {.sample_rate = settings_.sample_rate,
            .frame_samples = frame,
            .delay_samples = static_cast<std::size_t>(lookahead_ + silk_delay()),
            .max_packet_bytes = max_bytes,
            .looks_ahead = settings_.fec_loss_rate > 0};
  }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    const std::size_t size = opus_checked(opus_encode(
        encoder_.get(), frame.data(), static_cast<int>(frame.size()), packet, max_bytes));
    ++frames_;
    if (is_sent({packet, size})) {
      bytes_ += size;
      ++packets_by_bandwidth_[bandwidth_of({packet, size})];
      silk_packets_ += has_silk({packet, size});
    } else {
      ++held_back_;
    }
    return size;
  }

  void decode(Packet packet, std::span<float> frame) override { play(packet, frame, false); }

  void conceal(Packet next, std::span<float> frame) override {
    const bool recovers = carries_redundancy(next);
    recovered_ += recovers;
    play(recovers ? next : Packet(), frame, recovers);
  }

  bool is_sent(Packet packet) const override { return !settings_.dtx || packet.size() > 2; }

  Value::Map measurements() const override {
    if (frames_ == 0) return {};

    const double kbps = 8.0 * static_cast<double>(bytes_) / (frames_ * settings_.frame_ms);
    Value::Map measured = {{"coded_bandwidth", opus_bandwidths[commonest_bandwidth()].name},
                           {"coded_kbps", std::round(kbps * 100) / 100}};
    if (settings_.fec_loss_rate) measured.emplace_back("recovered_packets", recovered_);
    if (settings_.dtx) measured.emplace_back("dtx_packets", held_back_);
    return measured;
  }

 private:
  static constexpr opus_int32 max_bytes = 4000;

  std::size_t commonest_bandwidth() const {
    return std::ranges::max_element(packets_by_bandwidth_) - packets_by_bandwidth_.begin();
  }

  /// The lookahead that libopus reports is CELT's. SILK's resamplers and high-pass filter move
  /// speech by these few samples more, measured by cross-correlation for narrow, medium and wider
  /// bands. Until the packets tell which applies, this is the largest. A clip goes by all of its
  /// packets, and a stream by its first.
  int silk_delay() const {
    using Row = std::array<int, 3>;
    const int rate = settings_.sample_rate;
    const Row row = rate == 48000   ? Row{1, -3, -3}
                    : rate == 24000 ? Row{0, -1, -1}
                    : rate == 16000 ? Row{-1, -1, 0}
                                    : Row{};
    if (frames_ == 0) return std::ranges::max(row);
    const bool mostly_silk = 2 * silk_packets_ > frames_ - held_back_;
    return mostly_silk ? row[std::min<std::size_t>(commonest_bandwidth(), 2)] : 0;
  }

  void set(int request, opus_int32 value) {
    opus_checked(opus_encoder_ctl(encoder_.get(), request, value));
  }

  void play(Packet packet, std::span<float> frame, bool from_redundancy) {
    opus_checked(opus_decode_float(decoder_.get(), packet.data(),
                                   static_cast<opus_int32>(packet.size()), frame.data(),
                                   static_cast<int>(frame.size()), from_redundancy));
  }

  OpusSettings settings_;
  std::unique_ptr<OpusEncoder, void (*)(OpusEncoder*)> encoder_{nullptr, opus_encoder_destroy};
  std::unique_ptr<OpusDecoder, void (*)(OpusDecoder*)> decoder_{nullptr, opus_decoder_destroy};
  opus_int32 lookahead_ = 0;
  std::array<int, opus_bandwidths.size()> packets_by_bandwidth_{};
  std::size_t bytes_ = 0;
  int frames_ = 0;
  int held_back_ = 0;
  int silk_packets_ = 0;
  int recovered_ = 0;
};

}  // namespace

std::unique_ptr<FrameCodec> make_opus(const OpusSettings& settings) {
  return std::make_unique<OpusCodec>(settings);
}

int opus_first_bandwidth(const OpusSettings& settings) {
  OpusCodec probe(settings);
  const std::vector<std::int16_t> silence(probe.format().frame_samples);
  std::vector<std::uint8_t> packet(probe.format().max_packet_bytes);
  return bandwidth_of({packet.data(), probe.encode(silence, packet.data())});
}

bool opus_sends_fec(const OpusSettings& settings) {
  OpusCodec probe(settings);
  std::vector<std::int16_t> frame(probe.format().frame_samples);
  std::vector<std::uint8_t> packet(probe.format().max_packet_bytes);
  for (int time = 0; time < settings.sample_rate / 2;) {
    // A sawtooth at 125 Hz, which swells four times a second.
    for (std::int16_t& sample : frame) {
      const double seconds = static_cast<double>(time++) / settings.sample_rate;
      sample = static_cast<std::int16_t>(20000 * std::fmod(seconds * 4, 1) *
                                         (std::fmod(seconds * 125, 1) - 0.5));
    }
    if (carries_redundancy({packet.data(), probe.encode(frame, packet.data())})) return true;
  }
  return false;
}

const char* opus_version() { return opus_get_version_string(); }

}  // namespace badline::detail
