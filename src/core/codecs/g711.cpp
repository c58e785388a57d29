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

  std::uint8_t code_of(std::int16_t sample) const {
    return codes[static_cast<std::uint16_t>(sample) >> 2];
  }

  std::array<std::uint8_t, 1 << 14> codes;
  std::array<std::int16_t, 256> samples;
};

const G711Tables& g711_tables(G711Law law) {
  static const G711Tables mu(G711Law::mu);
  static const G711Tables a(G711Law::a);
  return law == G711Law::mu ? mu : a;
}

constexpr std::size_t g711_packet_samples = 160;

class G711Circuit : public Kernel {
 public:
  explicit G711Circuit(const G711Tables& tables) : tables_(tables) {}

  void process(std::span<float> samples) override {
    std::array<std::int16_t, 512> line;
    for (std::size_t start = 0; start < samples.size(); start += line.size()) {
      const std::span part(line.data(), std::min(line.size(), samples.size() - start));
      to_int16(samples.subspan(start, part.size()), part.data());
#pragma GCC unroll 8
      for (std::int16_t& sample : part) sample = tables_.samples[tables_.code_of(sample)];
      from_int16(part, &samples[start]);
    }
    samples_ += samples.size();
  }

  Value::Map measurements() const override {
    return {{"packets", (samples_ + g711_packet_samples - 1) / g711_packet_samples},
            {"lost_packets", 0}};
  }

 private:
  const G711Tables& tables_;
  std::size_t samples_ = 0;
};

class G711Codec : public FrameCodec {
 public:
  explicit G711Codec(const G711Tables& tables) : tables_(tables) {}

  Format format() const override { return {8000, frame_samples, 0, frame_samples}; }

  std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) override {
    const G711Tables& tables = tables_;  // A write to the packet could change the member.
#pragma GCC unroll 8
    for (std::size_t i = 0; i < frame_samples; ++i) packet[i] = tables.code_of(frame[i]);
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
  static constexpr std::size_t frame_samples = g711_packet_samples;

  const G711Tables& tables_;
  NarrowbandConcealer concealer_;
};

}  // namespace

std::unique_ptr<FrameCodec> make_g711(G711Law law) {
  return std::make_unique<G711Codec>(g711_tables(law));
}

std::unique_ptr<Kernel> make_g711_circuit(G711Law law) {
  return std::make_unique<G711Circuit>(g711_tables(law));
}

}  // namespace badline::detail
