#include "codecs/transmit.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "codecs/jitter.hpp"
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
    const auto keep = [&](std::size_t bytes) {
      if (bytes == 0) return false;
      bytes_.insert(bytes_.end(), packet.data(), packet.data() + bytes);
      ends_.push_back(bytes_.size());
      return true;
    };
    ends_.reserve(count + 1);
    ends_.push_back(0);
    for (std::size_t i = 0; i < count; ++i) {
      const auto part = samples.first(std::min(size, samples.size()));
      samples = samples.subspan(part.size());
      to_int16(part, frame.data());
      std::fill(frame.begin() + std::ssize(part), frame.end(), 0);
      keep(codec.encode(frame, packet.data()));
    }
    while (count > 0 && keep(codec.drain(packet.data()))) continue;

    lengths_.reserve(this->size());
    for (std::size_t i = 0; i < this->size(); ++i) {
      lengths_.push_back(codec.samples_in(i > 0 ? (*this)[i - 1] : Packet(), (*this)[i]));
    }
  }

  std::size_t size() const { return ends_.size() - 1; }
  Packet operator[](std::size_t i) const {
    return {bytes_.data() + ends_[i], ends_[i + 1] - ends_[i]};
  }
  /// The samples that each packet decodes to.
  std::span<const std::size_t> lengths() const { return lengths_; }

 private:
  std::vector<std::uint8_t> bytes_;
  std::vector<std::size_t> ends_;
  std::vector<std::size_t> lengths_;
};

void play_packets(FrameCodec& codec, const PacketStream& packets, const std::vector<bool>& lost,
                  std::span<float> samples) {
  std::vector<float> edge;
  std::size_t to_skip = codec.format().delay_samples;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const std::size_t length = packets.lengths()[i];
    const bool inside = to_skip == 0 && samples.size() >= length;
    if (!inside) edge.resize(length);
    const std::span<float> frame = inside ? samples.first(length) : edge;
    if (const Packet heard = lost[i] ? codec.muted(packets[i]) : packets[i]; !heard.empty()) {
      codec.decode(heard, frame);
    } else {
      codec.conceal(i + 1 < packets.size() && !lost[i + 1] ? packets[i + 1] : Packet(), frame);
    }
    const std::size_t skipped = std::min(to_skip, frame.size());
    const std::size_t kept = std::min(frame.size() - skipped, samples.size());
    if (!inside) std::copy_n(frame.data() + skipped, kept, samples.data());
    to_skip -= skipped;
    samples = samples.subspan(kept);
  }
  if (!samples.empty()) fail<AudioError>("the decoder stopped {} samples short", samples.size());
}

/// Which packets the decoder goes without. Records how many were sent, lost and late.
std::vector<bool> cross_network(StepContext& step, const FrameCodec& codec,
                                const PacketStream& packets) {
  std::vector<bool> lost(packets.size());
  std::vector<bool> late(packets.size());
  if (step.has("loss")) {
    Random& random = step.random();
    lost = draw_losses(step.values().at("loss"), packets.size(), random);
  }
  if (step.has("jitter")) {
    step.random();
    // A stream of its own, so that jitter and loss leave each other's draws alone.
    Random random(derive_seed(step.values().at("seed").integer(), "jitter"));
    late = draw_late_packets(step.values().at("jitter"), packets.lengths(),
                             codec.format().sample_rate, random);
  }
  std::size_t sent = 0;
  std::size_t only_late = 0;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const bool is_sent = codec.is_sent(packets[i]);
    sent += is_sent;
    only_late += is_sent && late[i] && !lost[i];
    lost[i] = is_sent && (lost[i] || late[i]);
  }
  step.record("packets", sent);
  step.record("lost_packets", std::count(lost.begin(), lost.end(), true));
  if (step.has("jitter")) step.record("late_packets", only_late);
  return lost;
}

}  // namespace

StepType with_network(StepType codec_step) {
  codec_step.parameters.push_back({.name = "loss",
                                   .help = "Packets that never reach the decoder.",
                                   .kind = Parameter::Kind::group,
                                   .optional = true,
                                   .members = loss_parameters()});
  codec_step.parameters.push_back({.name = "jitter",
                                   .help = "Packets that come too late to be played, and are lost.",
                                   .kind = Parameter::Kind::group,
                                   .optional = true,
                                   .members = jitter_parameters()});
  codec_step.check = [own_check = std::move(codec_step.check)](const StepSetup& setup) {
    if (setup.has("loss")) check_loss(setup.group("loss"));
    if (own_check) own_check(setup);
  };
  return codec_step;
}

Parameter dtx_parameter() {
  return {.name = "dtx",
          .help = "Send nothing in pauses, which the decoder fills with comfort noise.",
          .kind = Parameter::Kind::flag,
          .default_value = false};
}

double expected_loss_rate(const StepContext& step, double frame_ms) {
  const double lost = step.has("loss") ? loss_rate(step.values().at("loss")) : 0;
  const double late = step.has("jitter") ? late_rate(step.values().at("jitter"), frame_ms) : 0;
  return lost + (1 - lost) * late;
}

double highest_loss_rate(const StepSetup& setup, double frame_ms) {
  double lost = 0;
  double late = 0;
  if (setup.has("loss")) {
    const StepSetup loss = setup.group("loss");
    const char* const given = loss.has("rate") ? "rate" : "pattern";
    for (const Value& each : loss.values(given))
      lost = std::max(lost, loss_rate(Value::Map{{given, each}}));
  }
  if (setup.has("jitter")) {
    const StepSetup jitter = setup.group("jitter");
    late = late_rate(Value::Map{{"mean_ms", jitter.highest("mean_ms")},
                                {"buffer_ms", jitter.lowest("buffer_ms")}},
                     frame_ms);
  }
  return lost + (1 - lost) * late;
}

void transmit(StepContext& step, FrameCodec& codec) {
  const std::span<float> samples = step.samples_at(codec.format().sample_rate);
  if (const double gain_db = fit_full_scale(samples); gain_db != 0) {
    step.record("headroom_gain_db", gain_db);
  }
  const float max_peak = codec.format().max_peak;
  const float excess = max_peak < 1 ? peak(samples) / max_peak : 1;
  if (excess > 1) scale(samples, 1 / excess);
  const PacketStream packets(codec, samples);
  play_packets(codec, packets, cross_network(step, codec, packets), samples);
  if (excess > 1) scale(samples, excess);
  for (auto& [name, value] : codec.measurements()) step.record(name, std::move(value));
}

}  // namespace badline::detail
