#include "codecs/transmit.hpp"

#include <algorithm>

#include "codecs/loss.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

class PacketStream {
 public:
  /// Encodes the samples, and then silence until the codec's delay is flushed.
  PacketStream(FrameCodec& codec, std::span<const float> samples) {
    const FrameCodec::Format format = codec.format();
    const std::size_t size = format.frame_samples;
    const std::size_t count =
        samples.empty() ? 0 : (samples.size() + format.delay_samples + size - 1) / size;
    std::vector<std::int16_t> frame(size);
    std::vector<std::uint8_t> packet(format.max_packet_bytes);
    ends_.reserve(count + 1);
    ends_.push_back(0);
    for (std::size_t i = 0; i < count; ++i) {
      const auto part = samples.first(std::min(size, samples.size()));
      samples = samples.subspan(part.size());
      to_int16(part, frame.data());
      std::fill(frame.begin() + std::ssize(part), frame.end(), 0);
      bytes_.insert(bytes_.end(), packet.data(),
                    packet.data() + codec.encode(frame, packet.data()));
      ends_.push_back(bytes_.size());
    }
  }

  std::size_t size() const { return ends_.size() - 1; }
  Packet operator[](std::size_t i) const {
    return {bytes_.data() + ends_[i], ends_[i + 1] - ends_[i]};
  }

 private:
  std::vector<std::uint8_t> bytes_;
  std::vector<std::size_t> ends_;
};

void play_packets(FrameCodec& codec, const PacketStream& packets, const std::vector<bool>& lost,
                  std::span<float> samples) {
  const FrameCodec::Format format = codec.format();
  std::vector<float> edge(format.frame_samples);
  std::size_t to_skip = format.delay_samples;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const bool inside = to_skip == 0 && samples.size() >= edge.size();
    const std::span<float> frame = inside ? samples.first(edge.size()) : edge;
    if (lost[i]) {
      codec.conceal(i + 1 < packets.size() && !lost[i + 1] ? packets[i + 1] : Packet(), frame);
    } else {
      codec.decode(packets[i], frame);
    }
    const std::size_t skipped = std::min(to_skip, frame.size());
    const std::size_t kept = std::min(frame.size() - skipped, samples.size());
    if (!inside) std::copy_n(frame.data() + skipped, kept, samples.data());
    to_skip -= skipped;
    samples = samples.subspan(kept);
  }
}

}  // namespace

StepType with_network(StepType codec_step) {
  codec_step.parameters.push_back(
      {.name = "loss",
       .help = "Packets that never reach the decoder, which conceals them.",
       .kind = Parameter::Kind::group,
       .optional = true,
       .members = loss_parameters()});
  codec_step.check = [own_check = std::move(codec_step.check)](const StepSetup& setup) {
    if (own_check) own_check(setup);
    if (setup.has("loss")) check_loss(setup.group("loss"));
  };
  return codec_step;
}

void transmit(StepContext& step, FrameCodec& codec) {
  const std::span<float> samples = step.samples_at(codec.format().sample_rate);
  if (const double gain_db = fit_full_scale(samples); gain_db != 0) {
    step.record("headroom_gain_db", gain_db);
  }
  const PacketStream packets(codec, samples);
  std::vector<bool> lost(packets.size());
  if (step.has("loss")) {
    Random& random = step.random();
    lost = draw_losses(step.values().at("loss"), packets.size(), random);
  }
  std::size_t sent = 0;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    if (codec.is_sent(packets[i])) {
      ++sent;
    } else {
      lost[i] = false;
    }
  }
  play_packets(codec, packets, lost, samples);
  step.record("packets", sent);
  step.record("lost_packets", std::count(lost.begin(), lost.end(), true));
  for (auto& [name, value] : codec.measurements()) step.record(name, std::move(value));
}

}  // namespace badline::detail
