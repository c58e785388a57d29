#include <lame/lame.h>
#include <mpg123.h>

#include <array>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "codecs/codecs.hpp"

namespace badline::detail {
namespace {

bool is_mpeg_1(int sample_rate) { return sample_rate >= 32000; }

// Every new LAME encoder writes the library's global tables again, but only with the values that
// they already hold, so threads need no lock.
class Mp3Codec : public FrameCodec {
 public:
  Mp3Codec(int sample_rate, int bitrate_kbps) : rate_(sample_rate), kbps_(bitrate_kbps) {
    lame_set_num_channels(encoder_.get(), 1);
    lame_set_mode(encoder_.get(), MONO);
    lame_set_in_samplerate(encoder_.get(), rate_);
    lame_set_out_samplerate(encoder_.get(), rate_);
    lame_set_brate(encoder_.get(), kbps_);
    lame_set_bWriteVbrTag(encoder_.get(), 0);
    checked(lame_init_params(encoder_.get()));
    checked(mpg123_param(decoder_.get(), MPG123_FLAGS, MPG123_QUIET | MPG123_NO_READAHEAD, 0));
    checked(mpg123_format_none(decoder_.get()));
    checked(mpg123_format(decoder_.get(), rate_, MPG123_MONO, MPG123_ENC_FLOAT_32));
    checked(mpg123_open_feed(decoder_.get()));
    pending_.reserve(written_.size());
    blank_.reserve(format().max_packet_bytes);
  }

  Format format() const final {
    constexpr std::size_t delay = 576 + 529;  // LAME's own, and that of every decoder.
    const std::size_t frame = is_mpeg_1(rate_) ? 1152 : 576;
    // LAME looks a frame ahead, and a frame is not whole until later ones have filled its spare
    // bytes, of which it may keep a reservoir.
    const std::size_t reservoir = is_mpeg_1(rate_) ? 511 : 255;
    const std::size_t data = frame * kbps_ * 125 / rate_ - header_bytes - side_bytes();
    return {.sample_rate = rate_,
            .frame_samples = frame,
            .delay_samples = delay,
            .max_packet_bytes = 2048,
            .held_samples = frame * (1 + (reservoir + data - 1) / data)};
  }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    keep(lame_encode_buffer(encoder_.get(), frame.data(), nullptr, static_cast<int>(frame.size()),
                            written_.data(), static_cast<int>(written_.size())));
    ++frames_owed_;
    return take_frame(packet);
  }

  std::size_t drain(std::uint8_t* packet) override {
    if (!std::exchange(flushed_, true)) {
      keep(lame_encode_flush(encoder_.get(), written_.data(), static_cast<int>(written_.size())));
    }
    return frames_owed_ > 0 ? take_frame(packet) : 0;
  }

  void decode(Packet packet, std::span<float> frame) override {
    std::size_t made = 0;
    const auto read = [&] {
      return mpg123_read(decoder_.get(), frame.data(), frame.size_bytes(), &made);
    };
    checked(mpg123_feed(decoder_.get(), packet.data(), packet.size()));
    if (read() == MPG123_NEW_FORMAT) read();
    if (made != frame.size_bytes()) fail<AudioError>("mpg123 could not decode a frame");
  }

  // With its side information cleared a frame has no spectrum, and still carries the bytes that
  // later frames keep in it. So a loss takes one frame's sound, as with the payload of RFC 5219.
  Packet muted(Packet lost) override {
    blank_.assign(lost.begin(), lost.end());
    std::uint8_t* const side = &blank_[header_bytes];
    // It opens with where the frame's data begins, in 9 bits or 8, and that is kept.
    side[1] &= is_mpeg_1(rate_) ? 0x80 : 0;
    std::fill(side + 2, side + side_bytes(), 0);
    return blank_;
  }

 private:
  static constexpr std::size_t header_bytes = 4;
  std::size_t side_bytes() const { return is_mpeg_1(rate_) ? 17 : 9; }

  static int checked(int result) {
    if (result < 0) fail<AudioError>("the MP3 libraries failed with code {}", result);
    return result;
  }

  void keep(int bytes) {
    pending_.insert(pending_.end(), written_.begin(), written_.begin() + checked(bytes));
  }

  /// LAME's output does not stop at the ends of frames, so it is cut up here.
  std::size_t take_frame(std::uint8_t* packet) {
    if (pending_.size() < 3) return 0;
    const std::size_t padding = pending_[2] >> 1 & 1;
    const std::size_t size = format().frame_samples * kbps_ * 125 / rate_ + padding;
    if (pending_.size() < size) return 0;
    std::copy_n(pending_.begin(), size, packet);
    pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(size));
    --frames_owed_;
    return size;
  }

  int rate_;
  int kbps_;
  CodecState<lame_global_flags, lame_close> encoder_{lame_init()};
  CodecState<mpg123_handle, mpg123_delete> decoder_{mpg123_new(nullptr, nullptr)};
  std::array<std::uint8_t, 16384> written_;
  std::vector<std::uint8_t> pending_;
  std::vector<std::uint8_t> blank_;
  std::size_t frames_owed_ = 0;
  bool flushed_ = false;
};

}  // namespace

int mp3_rate_for(int sample_rate) {
  for (const int rate : {8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100}) {
    if (rate >= sample_rate) return rate;
  }
  return 48000;
}

Value::List mp3_bitrates_kbps(int sample_rate) {
  const int version = is_mpeg_1(sample_rate) ? 1 : sample_rate >= 16000 ? 0 : 2;
  Value::List rates;
  for (int i = 1; lame_get_bitrate(version, i) > 0; ++i) {
    rates.emplace_back(lame_get_bitrate(version, i));
  }
  return rates;
}

std::unique_ptr<FrameCodec> make_mp3(int sample_rate, int bitrate_kbps) {
  return std::make_unique<Mp3Codec>(sample_rate, bitrate_kbps);
}

}  // namespace badline::detail
