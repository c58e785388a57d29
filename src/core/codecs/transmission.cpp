#include "codecs/transmission.hpp"

#include <algorithm>

#include "base/crash_guard.hpp"
#include "base/fail.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {

Transmission::Transmission(std::unique_ptr<FrameCodec> codec, Network network)
    : codec_(std::move(codec)),
      format_(codec_->format()),
      network_(std::move(network)),
      frame_(format_.frame_samples),
      packet_(format_.max_packet_bytes) {
  watch_for_crashes();
}

void Transmission::carry(std::span<float> samples) {
  waiting_.reserve(samples.size() / frame_.size() + 4);
  for (std::span<const float> input = samples; !input.empty();) input = send(input);
  finish(samples);
}

Timing Transmission::timing() const {
  const std::size_t wait = format_.held_samples + (format_.looks_ahead ? frame_.size() : 0);
  return {std::ssize(frame_), static_cast<std::int64_t>(format_.delay_samples + wait)};
}

void Transmission::reserve(std::size_t, std::size_t outputs) {
  bytes_.reserve(2 * packet_.size());
  waiting_.reserve(2);
  edge_.reserve(frame_.size() + format_.held_samples);
  output_.resize(outputs);
}

std::span<float> Transmission::push(std::span<float> input) {
  const std::size_t most = input.size() + frame_.size() + timing().delay;
  if (output_.size() < most) output_.resize(most);
  std::span<float> room = output_;
  for (std::span<const float> rest = input; !rest.empty();) {
    rest = send(rest);
    const bool waits = format_.looks_ahead && !waiting_.empty() && waiting_.back().lost;
    room = play(waiting_.size() - waits, room);
  }
  return {output_.data(), room.data()};
}

void Transmission::finish(std::span<float> rest) {
  const std::size_t taken = frames_ * frame_.size() + filled_;
  if (taken == 0) return;
  while (frames_ * frame_.size() < taken + format_.delay_samples) {
    std::fill(frame_.data() + filled_, frame_.data() + frame_.size(), 0);
    encode_frame();
  }
  while (cross_network(trapping_division([&] { return codec_->drain(packet_.data()); }))) continue;
  rest = play(waiting_.size(), rest);
  if (!rest.empty()) fail<AudioError>("the decoder stopped {} samples short", rest.size());
}

Value::Map Transmission::measurements() const {
  Value::Map measured = {{"packets", sent_}, {"lost_packets", lost_}};
  if (network_.is_late) measured.emplace_back("late_packets", only_late_);
  for (auto& entry : codec_->measurements()) measured.push_back(std::move(entry));
  return measured;
}

std::span<const float> Transmission::send(std::span<const float> input) {
  const std::size_t count = std::min(input.size(), frame_.size() - filled_);
  to_int16(input.first(count), &frame_[filled_]);
  if ((filled_ += count) == frame_.size()) encode_frame();
  return input.subspan(count);
}

void Transmission::encode_frame() {
  filled_ = 0;
  ++frames_;
  cross_network(trapping_division([&] { return codec_->encode(frame_, packet_.data()); }));
}

bool Transmission::cross_network(std::size_t bytes) {
  if (bytes == 0) return false;
  const Packet packet(packet_.data(), bytes);
  const std::size_t samples = codec_->samples_in(packet);
  // A packet that is held back in a pause has its draws too, so that pauses move no losses.
  const bool lost = network_.is_lost && network_.is_lost();
  const bool late = network_.is_late && network_.is_late(samples);
  const bool sent = codec_->is_sent(packet);
  waiting_.push_back({bytes_.size(), bytes, samples, sent && (lost || late)});
  bytes_.insert(bytes_.end(), packet.begin(), packet.end());
  sent_ += sent;
  lost_ += waiting_.back().lost;
  only_late_ += sent && late && !lost;
  return true;
}

std::span<float> Transmission::play(std::size_t count, std::span<float> output) {
  if (count == 0) return output;
  if (!to_skip_) to_skip_ = codec_->format().delay_samples;
  const auto packet = [&](std::size_t i) {
    return Packet(&bytes_[waiting_[i].start], waiting_[i].bytes);
  };
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t length = waiting_[i].samples;
    const bool inside = *to_skip_ == 0 && output.size() >= length;
    if (!inside) edge_.resize(length);
    const std::span<float> frame = inside ? output.first(length) : edge_;
    const Packet heard = waiting_[i].lost ? codec_->muted(packet(i)) : packet(i);
    if (!heard.empty()) {
      trapping_division([&] { codec_->decode(heard, frame); });
    } else {
      const bool has_next = format_.looks_ahead && i + 1 < waiting_.size() && !waiting_[i + 1].lost;
      trapping_division([&] { codec_->conceal(has_next ? packet(i + 1) : Packet(), frame); });
    }
    const std::size_t skipped = std::min(*to_skip_, length);
    const std::size_t kept = std::min(length - skipped, output.size());
    if (!inside) std::copy_n(frame.data() + skipped, kept, output.data());
    *to_skip_ -= skipped;
    output = output.subspan(kept);
  }
  const std::size_t played = waiting_[count - 1].start + waiting_[count - 1].bytes;
  bytes_.erase(bytes_.begin(), bytes_.begin() + played);
  waiting_.erase(waiting_.begin(), waiting_.begin() + count);
  for (Sent& left : waiting_) left.start -= played;
  return output;
}

}  // namespace badline::detail
